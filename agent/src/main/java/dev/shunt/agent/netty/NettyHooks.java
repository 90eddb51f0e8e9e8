package dev.shunt.agent.netty;

import dev.shunt.agent.rewrite.Hook;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Every place where one copy of Netty meets a TCP descriptor. Names are relative to its channel
 * package.
 */
final class NettyHooks {
  static final String DESCRIPTOR = "unix/FileDescriptor";
  static final String SOCKET = "unix/Socket";
  static final String LINUX_SOCKET = "epoll/LinuxSocket";
  static final String NATIVE = "epoll/Native";

  /** The classes whose private native methods make all the system calls. */
  static final List<String> CLASSES = List.of(DESCRIPTOR, SOCKET, LINUX_SOCKET, NATIVE);

  private static final String BUFFER = "Ljava/nio/ByteBuffer;";

  /** Older releases do these with the methods of a plain descriptor. */
  private static final Set<String> OPTIONAL = Set.of("recv", "recvAddress", "send", "sendAddress");

  /** No channel gives a TCP socket to a method whose name holds one of these. */
  private static final List<String> FOR_OTHER_DESCRIPTORS =
      List.of(
          "Domain",
          "VSock",
          "Group",
          "msg0",
          "recvFrom",
          "disconnect",
          "recvFd",
          "sendFd",
          "eventFd",
          "timerFd");

  private static final List<String> OPTION_PREFIXES = List.of("get", "set", "is");

  private final String root;

  /** Takes the channel package, with its last slash. */
  NettyHooks(String root) {
    this.root = root;
  }

  /** Empty for a class that stays as it is. */
  List<Hook> of(String name, boolean switchedToNio) {
    return switch (name) {
      case DESCRIPTOR ->
          redirects(
              name,
              "close(I)I",
              "read(I" + BUFFER + "II)I",
              "readAddress(IJII)I",
              "write(I" + BUFFER + "II)I",
              "writeAddress(IJII)I",
              "writev(I[" + BUFFER + "IIJ)J",
              "writevAddresses(IJI)J");
      case SOCKET ->
          withDialling(
              redirects(
                  name,
                  "newSocketStreamFd(Z)I",
                  "bind(IZ[BII)I",
                  "listen(II)I",
                  "accept(I[B)I",
                  "connect(IZ[BII)I",
                  "finishConnect(I)I",
                  "shutdown(IZZ)I",
                  "localAddress(I)[B",
                  "remoteAddress(I)[B",
                  "setTcpNoDelay(II)V",
                  "isTcpNoDelay(I)I",
                  "setSoLinger(II)V",
                  "recv(I" + BUFFER + "II)I",
                  "recvAddress(IJII)I",
                  "send(I" + BUFFER + "II)I",
                  "sendAddress(IJII)I",
                  "sendTo(IZ" + BUFFER + "II[BIII)I",
                  "sendToAddress(IZJII[BIII)I",
                  "sendToAddresses(IZJI[BIII)I"));
      case LINUX_SOCKET ->
          List.of(
              Hook.redirect(root + name, "sendFile", "(IL" + root + "DefaultFileRegion;JJJ)J")
                  .taking("(ILjava/lang/Object;JJJ)J"),
              Hook.announce("newSocketStream", Hook.ANY_DESCRIPTOR, "askingForItself"));
      case NATIVE ->
          redirects(
              name,
              "epollCtlAdd0(III)I",
              "epollCtlMod0(III)I",
              "epollCtlDel0(II)I",
              "epollWait(IJII)I",
              "epollWait0(IJIIIIJ)J",
              "epollBusyWait0(IJI)I",
              "splice0(IJIJJ)I");
      // The event loops of 4.1 and 4.2. Without this hook a wake-up only takes longer.
      case "epoll/EpollEventLoop", "epoll/EpollIoHandler" -> redirects(NATIVE, "eventFdWrite(IJ)V");
      case "epoll/AbstractEpollChannel" ->
          List.of(Hook.notify("fd", descriptorGetter(), "(Ljava/lang/Object;)V").to("handingOut"));
      // The only caller of that method within Netty.
      case "epoll/AbstractEpollChannel$AbstractEpollUnsafe" ->
          List.of(Hook.announce("fd", descriptorGetter(), "askingForItself"));
      case "epoll/Epoll" -> needOfNative(switchedToNio, "ensureAvailability", "()V");
      case "unix/DomainSocketAddress" ->
          needOfNative(switchedToNio, "<init>", "(Ljava/lang/String;)V");
      default -> List.of();
    };
  }

  /** Says how the native methods of a class differ from what the hooks expect, or returns null. */
  @Nullable String findMismatch(String name, Map<String, Method> natives) {
    List<String> hooked = new ArrayList<>();
    for (Hook hook : of(name, false)) {
      Method method = natives.get(hook.method);
      if (hook.isRedirect()
          && (method == null ? !OPTIONAL.contains(hook.method) : !matches(hook, method))) {
        return "does not match the hook " + name + "." + hook.method;
      }
      hooked.add(hook.method);
    }
    for (Method method : natives.values()) {
      if (!hooked.contains(method.getName()) && mayMoveBytes(method)) {
        return "has no hook for " + name + "." + method.getName();
      }
    }
    return null;
  }

  /** Only a private method is sure to have all its callers in the class that was rewritten. */
  private static boolean matches(Hook hook, Method method) {
    MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
    return Modifier.isPrivate(method.getModifiers())
        && type.descriptorString().equals(hook.descriptor);
  }

  private static boolean mayMoveBytes(Method method) {
    boolean harmless =
        method.getParameterCount() == 0 || method.getParameterTypes()[0] != int.class;
    for (String prefix : OPTION_PREFIXES) {
      harmless |= method.getName().startsWith(prefix);
    }
    for (String part : FOR_OTHER_DESCRIPTORS) {
      harmless |= method.getName().contains(part);
    }
    return !harmless;
  }

  /** The native method gets only an address, and a fault may name the host. */
  private static List<Hook> withDialling(List<Hook> hooks) {
    hooks.add(
        Hook.notify(
                "connect",
                "(Ljava/net/SocketAddress;)Z",
                "(Ljava/lang/Object;Ljava/net/SocketAddress;)V")
            .to("dialling"));
    return hooks;
  }

  private String descriptorGetter() {
    return "()L" + root + DESCRIPTOR + ";";
  }

  private static List<Hook> needOfNative(boolean switchedToNio, String method, String descriptor) {
    return switchedToNio ? List.of(Hook.announce(method, descriptor, "nativeWanted")) : List.of();
  }

  private List<Hook> redirects(String owner, String... methods) {
    List<Hook> hooks = new ArrayList<>();
    for (String method : methods) {
      int nameEnd = method.indexOf('(');
      hooks.add(
          Hook.redirect(root + owner, method.substring(0, nameEnd), method.substring(nameEnd)));
    }
    return hooks;
  }
}
