package dev.shunt.cli.shake;

import dev.shunt.cli.model.Events;
import dev.shunt.cli.model.Progress;
import dev.shunt.cli.model.Trace;
import dev.shunt.cli.model.TracedProcess;
import dev.shunt.cli.model.TracedSocket;
import dev.shunt.cli.model.TracedSocket.Role;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * What a run's trace holds.
 *
 * @param spared the names of the build tools' JVMs
 * @param processes the names of the other JVMs
 * @param ends the connections of the latter
 * @param faults in time order; the last ones, if there are very many
 */
record Survey(
    List<String> spared, List<String> processes, List<End> ends, List<Fault> faults, long fired) {
  static final Survey EMPTY = new Survey(List.of(), List.of(), List.of(), List.of(), 0);

  private static final int MAX_FAULTS = 200_000;

  /** One end of a connection. */
  record End(String process, long reads, long bytesRead, long writes, long bytesWritten) {}

  private record SiteKey(TracedProcess process, long thread, long stack) {
    Fault.Site site() {
      return new Fault.Site(
          process.name(),
          Names.glob(process.name()),
          process.threadName(thread),
          process.stack(stack));
    }
  }

  static Survey of(Trace trace, Predicate<String> isSpared) throws IOException {
    List<String> spared = new ArrayList<>();
    List<String> processes = new ArrayList<>();
    List<End> ends = new ArrayList<>();
    for (TracedProcess process : trace.processes()) {
      if (isSpared.test(process.name())) {
        spared.add(process.name());
      } else {
        processes.add(process.name());
        process.sockets().stream()
            .filter(Survey::isApplicationsConnection)
            .forEach(socket -> ends.add(endOf(socket)));
      }
    }
    Map<SiteKey, Fault.Site> sites = new HashMap<>();
    Deque<Fault> faults = new ArrayDeque<>();
    long fired = 0;
    try (Events events = trace.events(Progress.SILENT)) {
      while (events.next()) {
        TraceRecord record = events.record();
        if (record.type == RecordType.FAULT) {
          SiteKey key =
              new SiteKey(events.process(), record.thread, record.value(Values.FAULT_STACK));
          faults.add(new Fault(record.text(), sites.computeIfAbsent(key, SiteKey::site)));
          if (++fired > MAX_FAULTS) {
            faults.remove();
          }
        }
      }
    }
    return new Survey(spared, processes, ends, List.copyOf(faults), fired);
  }

  long bytes() {
    return ends.stream().mapToLong(end -> end.bytesRead() + end.bytesWritten()).sum();
  }

  long calls() {
    return ends.stream().mapToLong(end -> end.reads() + end.writes()).sum();
  }

  /** Globs that cover the processes with connections. */
  List<String> targets() {
    return ends.stream().map(End::process).distinct().map(Names::glob).distinct().toList();
  }

  /** Why a run without connections had none. */
  String whyIdle() {
    if (!processes.isEmpty()) {
      return "no TCP connection was handled in "
          + String.join(", ", processes.stream().distinct().limit(3).toList())
          + ". If it uses io_uring or an old Netty's epoll, add --set nio=true";
    }
    if (!spared.isEmpty()) {
      return "only the build tool's own JVM ran, and that is left alone. The tests were skipped,"
          + " cached or not forked; to shake that JVM itself, add --set 'processes=*'";
    }
    return "no JVM loaded the agent. The command starts none, drops JAVA_TOOL_OPTIONS, or was"
        + " answered by a daemon or from a cache";
  }

  private static boolean isApplicationsConnection(TracedSocket socket) {
    return (socket.role() == Role.DIALLED || socket.role() == Role.ACCEPTED)
        && !Names.isBuildToolsCall(socket.stack());
  }

  private static End endOf(TracedSocket socket) {
    return new End(
        socket.process().name(),
        socket.received().calls(),
        socket.received().bytes(),
        socket.sent().calls(),
        socket.sent().bytes());
  }
}
