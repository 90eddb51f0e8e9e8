package dev.shunt.agent.jdk;

import static dev.shunt.agent.jdk.Hook.divert;
import static dev.shunt.agent.jdk.Hook.preempt;
import static dev.shunt.agent.jdk.Hook.redirect;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Every place where the JDK meets a TCP descriptor. Internals change even in update releases, so
 * hooks match by descriptor, and a ring is used only if each required one has matched.
 */
final class Hooks {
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

  /** The labels of the hooks that must match in each class, between spaces. */
  final Map<String, String> required = new LinkedHashMap<>();

  Hooks(int jdk) {
    sockets(jdk);
    dispatchers(jdk);
    selectors();
  }

  private void sockets(int jdk) {
    Hook blocking = redirect(CH + "IOUtil", "configureBlocking", "(" + FD + "Z)V");
    List<Hook> calls =
        List.of(
            redirect(NET, "socket", "(" + FAMILY + "Z)" + FD),
            redirect(NET, "serverSocket", "(" + FAMILY + (jdk < 25 ? "Z)" : ")") + FD),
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
            redirect(CH + "Port", "startPoll", "(II)V"));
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
      add(parker, waits, jdk < 21 ? "Net.poll" : "Net.poll Poller.poll");
    }

    Hook localAddress = redirect(NET, "localAddress", "(" + FD + ")Ljava/net/InetSocketAddress;");
    add("NioSocketImpl", List.of(localAddress), "");
    add("SocketChannelImpl", List.of(localAddress), "");

    Hook channelMode = Hook.notify("implConfigureBlocking", "(Z)V", "(L" + CH + "SelChImpl;Z)V");
    add("SocketChannelImpl", List.of(channelMode), "");
    if (jdk < 25) {
      Hook kill = Hook.notify("kill", "()V", "(L" + CH + "SocketChannelImpl;)V");
      add("SocketChannelImpl", List.of(kill), "kill");
    }

    String asynchronous = "UnixAsynchronousSocketChannelImpl";
    Hook checkConnect = redirect(CH + asynchronous, "checkConnect", "(I)V");
    add(
        asynchronous,
        List.of(blocking.to("configureAsynchronous"), checkConnect),
        "configureBlocking");
    add(asynchronous, calls, "");
    add("AsynchronousSocketChannelImpl", calls, "");
    add("AsynchronousServerSocketChannelImpl", calls, "");
    add("UnixAsynchronousServerSocketChannelImpl", calls, "");
    add("UnixAsynchronousServerSocketChannelImpl", List.of(blocking), "");

    Hook sendfile =
        jdk < 21
            ? redirect(CH + "FileChannelImpl", "transferTo0", "(" + FD + "JJ" + FD + ")J")
            : redirect(CH + "FileDispatcher", "transferTo", "(" + FD + "JJ" + FD + "Z)J");
    add("FileChannelImpl", List.of(sendfile), sendfile.label());
  }

  private void dispatchers(int jdk) {
    add(
        "SocketDispatcher",
        List.of(
            divert("read", "(" + FD + "JI)I"),
            divert("readv", "(" + FD + "JI)J"),
            divert("write", "(" + FD + "JI)I"),
            divert("writev", "(" + FD + "JI)J")),
        "read readv write writev");
    add(
        jdk < 25 ? "SocketDispatcher" : "UnixDispatcher",
        List.of(divert("close", "(" + FD + ")V")),
        "close");
    String notice = "(" + DISPATCHER + FD + ")V";
    add(
        jdk < 25 ? "SocketDispatcher" : "NativeDispatcher",
        List.of(
            Hook.notify("preClose", "(" + FD + ")V", notice),
            Hook.notify("preClose", "(" + FD + "JJ)V", notice)),
        "preClose");
  }

  private void selectors() {
    String event = "I" + KEY + ACTION;
    add(
        "SelectorImpl",
        List.of(
            redirect(SELECTOR_IMPL, "doSelect", "(" + ACTION + "J)I"),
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
        List.of(redirect(SELECTOR_IMPL, "setEventOps", "(" + KEY + ")V")),
        "setEventOps");
    add(
        "java/nio/channels/spi/AbstractSelectionKey",
        List.of(redirect(SELECTOR_IMPL, "cancel", "(" + KEY + ")V")),
        "cancel");
  }

  private void add(String name, List<Hook> hooks, String requiredMethods) {
    String className = name.indexOf('/') < 0 ? CH + name : name;
    List<Hook> all = new ArrayList<>(byClass.getOrDefault(className, List.of()));
    all.addAll(hooks);
    byClass.put(className, all);
    required.put(className, required.getOrDefault(className, "") + " " + requiredMethods);
  }
}
