package dev.shunt.agent.jdk;

import dev.shunt.agent.rewrite.ClassFile;
import dev.shunt.agent.rewrite.Hook;
import dev.shunt.agent.rewrite.Rewritten;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a way round the hooks. A JDK can match every one, and still have gained a call that
 * reads or writes a socket's descriptor unseen.
 */
final class DescriptorAudit {
  private static final String CH = "sun/nio/ch/";
  private static final String FD = "Ljava/io/FileDescriptor;";
  private static final String FILE_CHANNEL = CH + "FileChannelImpl";

  /** The classes that hold the descriptor of a socket that may have a ring. */
  static final List<String> CLASSES =
      List.of(
          CH + "NioSocketImpl",
          CH + "SocketChannelImpl",
          CH + "ServerSocketChannelImpl",
          CH + "SelChImpl",
          CH + "SocketDispatcher",
          FILE_CHANNEL);

  /** These never move a TCP socket's bytes, whatever their parameters. */
  private static final Set<String> HARMLESS =
      Set.of(
          "NetHooks",
          "UnixDomainSockets",
          "JavaIOFileDescriptorAccess",
          "SocketChannelImpl.<init>",
          "IOUtil.fdVal",
          "Net.localAddress",
          "Poller.stopPoll",
          "Dispatcher.transferFrom");

  /** What a dispatcher's hooked methods call, besides the ways of closing, which often change. */
  private static final Set<String> BEHIND_HOOKS = Set.of("read0", "readv0", "write0", "writev0");

  /** These end in a hook. Packages are left out, and F stands for a descriptor. */
  private static final Set<String> LEADING_TO_HOOKS =
      Set.of(
          "Dispatcher.read(FJI)",
          "Dispatcher.write(FJI)",
          "Dispatcher.close(F)",
          "Dispatcher.preClose(F)",
          "Dispatcher.preClose(FJJ)",
          "Dispatcher.preClose(FThread;Thread;)",
          "IOUtil.read(FByteBuffer;JNativeDispatcher;)",
          "IOUtil.read(F[ByteBuffer;IINativeDispatcher;)",
          "IOUtil.write(FByteBuffer;JNativeDispatcher;)",
          "IOUtil.write(F[ByteBuffer;IINativeDispatcher;)",
          "Net.bind(FInetAddress;I)",
          "Net.connect(FInetAddress;I)",
          "Net.connect(ProtocolFamily;FSocketAddress;)",
          "Net.getSocketOption(FSocketOption;)",
          "Net.setSocketOption(FSocketOption;Object;)",
          "Net.setIpSocketOption(FProtocolFamily;SocketOption;Object;)");

  private DescriptorAudit() {}

  /** Names a call that takes the descriptor and is not known, or returns null. */
  static @Nullable String findUnknownCall(
      String className, Rewritten.Version version, List<Hook> hooks) {
    for (ClassFile.Member member : version.original.references()) {
      String owner = member.owner();
      String descriptor = member.descriptor();
      if (takesSocket(className, owner, descriptor)) {
        String name = member.name();
        // A dispatcher inherits native methods.
        boolean hasCodeHere =
            owner.equals(className)
                && !version.nativeMethods.contains(name)
                && !owner.endsWith("Dispatcher");
        if (!hasCodeHere && !isKnown(className, owner, name, descriptor, hooks)) {
          return owner + "." + name;
        }
      }
    }
    return null;
  }

  /** A file's channel passes its own descriptor too, and the poller takes only the number. */
  private static boolean takesSocket(String className, String owner, String descriptor) {
    int at = descriptor.indexOf(FD);
    if (at >= 0 && className.equals(FILE_CHANNEL)) {
      at = descriptor.indexOf(FD, at + 1);
    }
    return (at >= 0 && at < descriptor.indexOf(')')) || owner.equals(CH + "Poller");
  }

  private static boolean isKnown(
      String className, String owner, String name, String descriptor, List<Hook> hooks) {
    for (Hook hook : hooks) {
      if (hook.redirects(owner, name, descriptor)) {
        return true;
      }
    }
    String type = owner.contains("Dispatcher") ? "Dispatcher" : simpleName(owner);
    return HARMLESS.contains(type)
        || HARMLESS.contains(type + "." + name)
        || (className.endsWith("Dispatcher")
            && (BEHIND_HOOKS.contains(name) || name.toLowerCase(Locale.ROOT).contains("close")))
        || LEADING_TO_HOOKS.contains(type + "." + name + abbreviate(descriptor));
  }

  private static String abbreviate(String descriptor) {
    StringBuilder text = new StringBuilder();
    int at = 0;
    while (at <= descriptor.indexOf(')')) {
      int end = 1 + (descriptor.charAt(at) == 'L' ? descriptor.indexOf(';', at) : at);
      String type = descriptor.substring(at, end);
      text.append(type.equals(FD) ? "F" : simpleName(type));
      at = end;
    }
    return text.toString();
  }

  private static String simpleName(String name) {
    return name.substring(name.lastIndexOf('/') + 1);
  }
}
