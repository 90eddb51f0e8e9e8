package dev.shunt.agent.jdk;

import static dev.shunt.agent.rewrite.Hook.divert;
import static dev.shunt.agent.rewrite.Hook.preempt;
import static dev.shunt.agent.rewrite.Hook.redirect;
import static dev.shunt.agent.rewrite.Hook.redirectVirtual;

import dev.shunt.agent.rewrite.Hook;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Every place where the JDK meets a TCP descriptor. Internals change even in update releases, so
 * hooks match by descriptor, and a ring is used only if each requirement is met.
 */
final class JdkHooks {
  /** A hook of this label must match in one of these classes. */
  static final class Requirement {
    final List<String> classes;
    final String label;

    private Requirement(List<String> classes, String label) {
      this.classes = classes;
      this.label = label;
    }
  }

  private static final int FIRST_JDK_WITH_VIRTUAL_THREADS = 19;

  private static final String CH = "sun/nio/ch/";
  private static final String NET = CH + "Net";
  private static final String SELECTOR_IMPL = CH + "SelectorImpl";

  private static final String FD = "Ljava/io/FileDescriptor;";
  private static final String FAMILY = "Ljava/net/ProtocolFamily;";
  private static final String ADDRESS = "Ljava/net/InetAddress;I";
  private static final String OPTION = "Ljava/net/SocketOption;";
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final String KEY = "Lsun/nio/ch/SelectionKeyImpl;";
  private static final String ACTION = "Ljava/util/function/Consumer;";
  private static final String SELECTOR = "Ljava/nio/channels/Selector;";
  private static final String DISPATCHER = "Lsun/nio/ch/NativeDispatcher;";

  /** The hooks to try in each class. */
  final Map<String, List<Hook>> byClass = new LinkedHashMap<>();

  final List<Requirement> required = new ArrayList<>();

  JdkHooks(int jdk, boolean mayPair) {
    sockets(jdk >= FIRST_JDK_WITH_VIRTUAL_THREADS);
    dispatchers();
    selectors();
    blockHound();
    if (mayPair) {
      waysToTheDescriptor();
    }
  }

  private void sockets(boolean hasVirtualThreads) {
    Hook blocking = redirect(CH + "IOUtil", "configureBlocking", "(" + FD + "Z)V");
    List<Hook> calls =
        List.of(
            redirect(NET, "socket", "(" + FAMILY + "Z)" + FD),
            redirect(NET, "serverSocket", "(" + FAMILY + "Z)" + FD),
            redirect(NET, "serverSocket", "(" + FAMILY + ")" + FD),
            redirect(NET, "bind", "(" + FAMILY + FD + ADDRESS + ")V"),
            redirect(NET, "listen", "(" + FD + "I)V"),
            redirect(NET, "connect", "(" + FAMILY + FD + ADDRESS + ")I"),
            redirect(NET, "pollConnectNow", "(" + FD + ")Z"),
            redirect(NET, "accept", "(" + FD + FD + "[Ljava/net/InetSocketAddress;)I"),
            redirect(NET, "sendOOB", "(" + FD + "B)I"),
            redirect(NET, "available", "(" + FD + ")I"),
            redirect(NET, "setSocketOption", "(" + FD + FAMILY + OPTION + OBJECT + ")V"),
            redirect(NET, "getSocketOption", "(" + FD + FAMILY + OPTION + ")" + OBJECT),
            redirect(NET, "shutdown", "(" + FD + "I)V"),
            redirectVirtual(CH + "Port", "startPoll", "(II)V"));
    List<Hook> waits =
        List.of(
            redirect(NET, "poll", "(" + FD + "IJ)I"),
            redirect(CH + "Poller", "poll", "(IIJLjava/util/function/BooleanSupplier;)V"));

    // Net's own short overloads call the full ones, which stay as they are.
    add("Net", calls, "socket serverSocket bind connect setSocketOption getSocketOption");
    add("NioSocketImpl", calls, "listen pollConnectNow accept sendOOB available shutdown");
    add("SocketChannelImpl", calls, "socket pollConnectNow sendOOB available shutdown");
    add("ServerSocketChannelImpl", calls, "serverSocket listen accept");
    for (String socket : List.of("NioSocketImpl", "SocketChannelImpl", "ServerSocketChannelImpl")) {
      add(socket, List.of(blocking), "configureBlocking");
    }
    for (String parker : List.of("NioSocketImpl", "SelChImpl")) {
      add(parker, waits, hasVirtualThreads ? "Net.poll Poller.poll" : "Net.poll");
    }

    Hook localAddress = redirect(NET, "localAddress", "(" + FD + ")Ljava/net/InetSocketAddress;");
    add("NioSocketImpl", List.of(localAddress), "");
    add("SocketChannelImpl", List.of(localAddress), "");

    String channel = "(L" + CH + "SocketChannelImpl;";
    add(
        "SocketChannelImpl",
        List.of(
            preempt("implConfigureBlocking", "(Z)V", "takeConfigureBlocking", channel + "Z)Z"),
            Hook.notify("kill", "()V", channel + ")V")),
        "implConfigureBlocking kill");

    String asynchronous = "UnixAsynchronousSocketChannelImpl";
    Hook checkConnect = redirect(CH + asynchronous, "checkConnect", "(I)V");
    add(
        asynchronous,
        List.of(blocking.to("configureAsynchronous"), checkConnect),
        "configureBlocking");
    add(asynchronous, calls, "");
    add(asynchronous, List.of(localAddress), "");
    add("AsynchronousSocketChannelImpl", calls, "");
    add("AsynchronousServerSocketChannelImpl", calls, "");
    add("UnixAsynchronousServerSocketChannelImpl", calls, "");
    add("UnixAsynchronousServerSocketChannelImpl", List.of(blocking), "");

    add(
        "FileChannelImpl",
        List.of(
            redirectVirtual(CH + "FileChannelImpl", "transferTo0", "(" + FD + "JJ" + FD + ")J"),
            redirectVirtual(CH + "FileDispatcher", "transferTo", "(" + FD + "JJ" + FD + "Z)J")),
        "transferTo");
  }

  private void dispatchers() {
    add(
        "SocketDispatcher",
        List.of(
            divert("read", "(" + FD + "JI)I"),
            divert("readv", "(" + FD + "JI)J"),
            divert("write", "(" + FD + "JI)I"),
            divert("writev", "(" + FD + "JI)J")),
        "read readv write writev");

    // These have moved between the dispatcher and its superclasses.
    String notice = "(" + DISPATCHER + FD + ")V";
    String thread = "Ljava/lang/Thread;";
    List<String> family =
        List.of(CH + "SocketDispatcher", CH + "UnixDispatcher", CH + "NativeDispatcher");
    List<Hook> closing =
        List.of(
            divert("close", "(" + FD + ")V"),
            Hook.notify("preClose", "(" + FD + ")V", notice),
            Hook.notify("preClose", "(" + FD + "JJ)V", notice),
            Hook.notify("preClose", "(" + FD + thread + thread + ")V", notice));
    for (String dispatcher : family) {
      add(dispatcher, closing, "");
    }
    required.add(new Requirement(family, "close"));
    required.add(new Requirement(family, "preClose"));
  }

  private void selectors() {
    String event = "I" + KEY + ACTION;
    add(
        "SelectorImpl",
        List.of(
            redirectVirtual(SELECTOR_IMPL, "doSelect", "(" + ACTION + "J)I"),
            preempt(
                "processReadyEvents",
                "(" + event + ")I",
                "takeEvent",
                "(L" + SELECTOR_IMPL + ";" + event + ")Z"),
            Hook.notify("implCloseSelector", "()V", "(" + SELECTOR + ")V")),
        "doSelect processReadyEvents implCloseSelector");
    List<Hook> wakeup =
        List.of(preempt("wakeup", "()" + SELECTOR, "takeWakeup", "(" + SELECTOR + ")Z"));
    add("EPollSelectorImpl", wakeup, "wakeup");
    add("PollSelectorImpl", wakeup, "wakeup");
    add(
        "SelectionKeyImpl",
        List.of(redirectVirtual(SELECTOR_IMPL, "setEventOps", "(" + KEY + ")V")),
        "setEventOps");
    add(
        "java/nio/channels/spi/AbstractSelectionKey",
        List.of(redirectVirtual(SELECTOR_IMPL, "cancel", "(" + KEY + ")V")),
        "cancel");
  }

  /** The JDK's own uses of an accessor are redirected, so whoever reaches it is the application. */
  private void waysToTheDescriptor() {
    String owner = "(" + OBJECT + ")V";
    add(
        "SocketChannelImpl",
        List.of(
            Hook.notify("getFD", "()" + FD, owner).to("handingOut"),
            Hook.notify("getFDVal", "()I", owner).to("handingOut")),
        "getFD getFDVal");
    add(
        "java/net/SocketImpl",
        List.of(Hook.notify("getFileDescriptor", "()" + FD, owner).to("handingOut")),
        "getFileDescriptor");
    List<Hook> ownUses =
        List.of(
            redirectVirtual(CH + "SelChImpl", "getFD", "()" + FD),
            redirectVirtual(CH + "SelChImpl", "getFDVal", "()I"),
            redirectVirtual(CH + "SocketChannelImpl", "getFD", "()" + FD)
                .taking("(L" + CH + "SelChImpl;)" + FD),
            redirectVirtual(CH + "SelectionKeyImpl", "getFDVal", "()I"));
    for (String user :
        List.of("SelChImpl", "FileChannelImpl", "EPollSelectorImpl", "PollSelectorImpl")) {
      add(user, ownUses, "");
    }

    String field = "Ljava/lang/reflect/Field;";
    String reading = "(" + field + OBJECT + ")V";
    add(
        "java/lang/reflect/Field",
        List.of(
            Hook.notify("get", "(" + OBJECT + ")" + OBJECT, reading).to("reading"),
            Hook.notify("getInt", "(" + OBJECT + ")I", reading).to("reading"),
            Hook.notify("getLong", "(" + OBJECT + ")J", reading).to("reading")),
        "get getInt");

    // What these return reads any socket's descriptor, and passes no hook.
    String name = "Ljava/lang/Class;Ljava/lang/String;";
    String handle = ")Ljava/lang/invoke/MethodHandle;";
    String variable = ")Ljava/lang/invoke/VarHandle;";
    add(
        "java/lang/invoke/MethodHandles$Lookup",
        List.of(
            seeking("findGetter", name, "Ljava/lang/Class;" + handle),
            seeking("findVarHandle", name, "Ljava/lang/Class;" + variable),
            seeking("unreflectGetter", field, handle),
            seeking("unreflectVarHandle", field, variable)),
        "findGetter findVarHandle unreflectGetter unreflectVarHandle");
    add(
        "jdk/internal/misc/Unsafe",
        List.of(
            seeking("objectFieldOffset", name, ")J"), seeking("objectFieldOffset", field, ")J")),
        "objectFieldOffset");
  }

  private static Hook seeking(String method, String field, String rest) {
    return Hook.notify(method, "(" + field + rest, "(" + OBJECT + field + ")V").to("seeking");
  }

  /** It lies on the boot class path, and reports each blocking call to one consumer. */
  private void blockHound() {
    Hook report = redirectVirtual("java/util/function/Consumer", "accept", "(" + OBJECT + ")V");
    add("reactor/blockhound/BlockHoundRuntime", List.of(report.to("reportBlockingCall")), "");
  }

  /** The required labels stand between spaces. */
  private void add(String name, List<Hook> hooks, String requiredLabels) {
    String className = name.indexOf('/') < 0 ? CH + name : name;
    List<Hook> all = new ArrayList<>(byClass.getOrDefault(className, List.of()));
    all.addAll(hooks);
    byClass.put(className, all);
    for (String label : requiredLabels.split(" ", -1)) {
      if (!label.isEmpty()) {
        required.add(new Requirement(List.of(className), label));
      }
    }
  }
}
