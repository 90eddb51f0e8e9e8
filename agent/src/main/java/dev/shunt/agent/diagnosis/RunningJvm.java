package dev.shunt.agent.diagnosis;

import dev.shunt.agent.jdk.JdkSocket;
import dev.shunt.agent.system.DescriptorNumbers;
import dev.shunt.core.Host;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.os.Proc;
import dev.shunt.core.os.TcpTable;
import dev.shunt.core.trace.Tracer;
import java.io.File;
import java.io.FileDescriptor;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sun.nio.ch.ShuntJdk;

/** Finds out, from {@code /proc} and the threads' stacks, what a JVM was doing before an attach. */
public final class RunningJvm {

  private static final int O_NONBLOCK = 04000;
  private static final int KERNEL_NAME_LENGTH = 15;

  /** The native methods in which a thread blocks. */
  private static final Map<String, RecordType> BLOCKING_CALLS =
      Map.of(
          "read0", RecordType.READ,
          "readv0", RecordType.SCATTER,
          "write0", RecordType.WRITE,
          "writev0", RecordType.GATHER,
          "accept", RecordType.ACCEPT,
          "connect0", RecordType.CONNECT,
          "poll", RecordType.AWAIT);

  private final Host host;

  public RunningJvm(Host host) {
    this.host = host;
  }

  /** Handles the TCP sockets that are already open. */
  public void adoptSockets() throws IOException {
    Set<String> links = tcpSocketLinks();
    for (String number : list("/proc/self/fd")) {
      try {
        if (links.contains(Files.readSymbolicLink(Path.of("/proc/self/fd", number)).toString())) {
          adopt(Integer.parseInt(number));
        }
      } catch (IOException closedMeanwhile) {
        // Then there is nothing to adopt.
      }
    }
  }

  /** Virtual threads have no stack here; the call that follows their wait is traced as usual. */
  void noteBlockedCalls(Tracer tracer) {
    Map<String, List<String>> tasks = tasks();
    for (Map.Entry<Thread, StackTraceElement[]> thread : Thread.getAllStackTraces().entrySet()) {
      StackTraceElement[] stack = thread.getValue();
      RecordType call = blockingCall(stack);
      if (call != null) {
        TcpSocket socket =
            call == RecordType.SELECT
                ? null
                : socketOf(thread.getKey(), stack[0].getMethodName().equals("poll"), tasks);
        tracer.blocked(thread.getKey(), stack, call, socket);
      }
    }
  }

  private void adopt(int number) throws IOException {
    FileDescriptor fd = DescriptorNumbers.standIn(number);
    TcpSocket socket = JdkSocket.on(fd, host.memory());
    socket.markAdopted();
    socket.setLocal(new ShuntJdk().localAddress(fd));
    String flags = Proc.field(Proc.read("/proc/self/fdinfo/" + number), "flags");
    socket.setBlocking((Integer.parseInt(flags, 8) & O_NONBLOCK) == 0);
    // Whatever uses a non-blocking descriptor must expect calls to fall short.
    socket.setNonBlockingChannel(!socket.isBlocking());
    if (host.kernel().isConnected(socket)) {
      socket.setPeer(ShuntJdk.remoteAddress(fd));
      socket.markEstablished();
    }
    if (host.sockets().get(number) == null
        && (!socket.isEstablished()
            || host.options().handles(socket.local().getPort(), socket.peer().getPort()))) {
      host.sockets().add(socket);
    }
  }

  private static Set<String> tcpSocketLinks() throws IOException {
    Set<String> links = new HashSet<>();
    for (TcpTable.Row row : TcpTable.read().rows()) {
      links.add("socket:[" + row.inode() + "]");
    }
    return links;
  }

  private static @Nullable RecordType blockingCall(StackTraceElement[] stack) {
    if (stack.length == 0 || !stack[0].isNativeMethod()) {
      return null;
    }
    if (stack[0].getMethodName().startsWith("epollWait")) {
      return RecordType.SELECT;
    }
    if (!stack[0].getClassName().startsWith("sun.nio.ch.")) {
      return null;
    }
    for (StackTraceElement frame : stack) {
      String owner = frame.getClassName();
      if (owner.equals("sun.nio.ch.SelectorImpl")) {
        return RecordType.SELECT;
      }
      if (owner.endsWith("SocketChannelImpl") || owner.endsWith("NioSocketImpl")) {
        RecordType call = BLOCKING_CALLS.get(stack[0].getMethodName());
        // A timed call waits in poll, and its own method tells what for.
        return call != RecordType.AWAIT ? call : awaitedCall(stack);
      }
    }
    return null;
  }

  private static RecordType awaitedCall(StackTraceElement[] stack) {
    for (StackTraceElement frame : stack) {
      for (RecordType call :
          List.of(RecordType.READ, RecordType.WRITE, RecordType.ACCEPT, RecordType.CONNECT)) {
        if (frame.getMethodName().toLowerCase(Locale.ROOT).endsWith(call.label)) {
          return call;
        }
      }
    }
    return RecordType.AWAIT;
  }

  /**
   * Java does not tell a thread's number in the kernel. That knows the start of its name, and the
   * processor time that it has used, which stands still while it is blocked.
   */
  private @Nullable TcpSocket socketOf(
      Thread thread, boolean polls, Map<String, List<String>> tasks) {
    String name = thread.getName().equals("main") ? "java" : thread.getName();
    List<String> namesakes =
        tasks.getOrDefault(
            name.substring(0, Math.min(name.length(), KERNEL_NAME_LENGTH)).strip(), List.of());
    List<String> sameTime = tasks.getOrDefault(processorTimeOf(thread), List.of());
    List<TcpSocket> found = new ArrayList<>();
    for (String task : sameTime.size() == 1 ? sameTime : namesakes) {
      try {
        TcpSocket socket = host.sockets().get(descriptorOf(task, polls));
        if (socket != null) {
          found.add(socket);
        }
      } catch (IOException | RuntimeException movedOn) {
        // The note then names no socket.
      }
    }
    return found.size() == 1 ? found.get(0) : null;
  }

  @SuppressWarnings("deprecation") // Thread.threadId is not in JDK 17.
  private static String processorTimeOf(Thread thread) {
    return ModuleLayer.boot().findModule("java.management").isEmpty()
        ? "unknown time"
        : ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()) + " ns";
  }

  /** The kernel's threads, each under its name and under its processor time. */
  private static Map<String, List<String>> tasks() {
    Map<String, List<String>> tasks = new HashMap<>();
    for (String task : list("/proc/self/task")) {
      try {
        file(tasks, Proc.read("/proc/self/task/" + task + "/comm").strip(), task);
        file(
            tasks,
            Proc.read("/proc/self/task/" + task + "/schedstat").split(" ", -1)[0] + " ns",
            task);
      } catch (IOException endedOrNotKept) {
        // It is then known by less.
      }
    }
    return tasks;
  }

  private static void file(Map<String, List<String>> tasks, String key, String task) {
    tasks.putIfAbsent(key, new ArrayList<>());
    Objects.requireNonNull(tasks.get(key)).add(task);
  }

  /** A system call's first argument is the descriptor, or for poll(2) its address. */
  private static int descriptorOf(String task, boolean polls) throws IOException {
    long argument =
        Long.decode(Proc.read("/proc/self/task/" + task + "/syscall").split(" ", -1)[1]);
    if (!polls) {
      return argument == (int) argument ? (int) argument : -1;
    }
    try (RandomAccessFile memory = new RandomAccessFile("/proc/self/mem", "r")) {
      ByteBuffer pollfd = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());
      memory.seek(argument);
      memory.readFully(pollfd.array());
      boolean waitsForAnEvent = pollfd.getShort(Integer.BYTES) != 0;
      return waitsForAnEvent ? pollfd.getInt(0) : -1;
    }
  }

  private static String[] list(String folder) {
    return Objects.requireNonNullElse(new File(folder).list(), new String[0]);
  }
}
