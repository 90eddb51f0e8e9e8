package dev.shunt.analysis.search;

import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.model.TracedSocket.Role;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import dev.shunt.core.text.BuildTools;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a run's trace holds.
 *
 * @param spared the names of the build tools' JVMs
 * @param processes the names of the other JVMs
 * @param ends the connections of the latter
 * @param faults the schedule's, in time order; the last ones, if there are very many
 * @param added how many faults the program has injected by itself
 */
public record Survey(
    List<String> spared,
    List<String> processes,
    List<End> ends,
    List<Fault> faults,
    long fired,
    long added) {
  /** Which JVMs the faults are for. */
  public enum Scope {
    ALL_BUT_BUILD_TOOLS,
    ALL,
    /** A rule then needs no process's name. */
    THIS_JVM
  }

  static final Survey EMPTY = new Survey(List.of(), List.of(), List.of(), List.of(), 0, 0);

  private static final int MAX_FAULTS = 200_000;

  /** One end of a connection. */
  record End(TracedSocket socket, Dialogue dialogue) {
    String glob() {
      return Survey.glob(socket.process().name());
    }
  }

  private record SiteKey(TracedProcess process, long thread, long stack) {
    Fault.Site site(Scope scope) {
      return new Fault.Site(
          process.name(),
          scope == Scope.THIS_JVM ? "" : glob(process.name()),
          process.threadName(thread),
          process.stack(stack));
    }
  }

  static Survey of(Trace trace, Scope scope) throws IOException {
    Dialogue.All dialogues = new Dialogue.All();
    Map<SiteKey, Fault.Site> sites = new HashMap<>();
    Deque<Fault> faults = new ArrayDeque<>();
    long fired = 0;
    long added = 0;
    try (Events events = trace.events(Progress.SILENT)) {
      while (events.next()) {
        TraceRecord record = events.record();
        if (record.type != RecordType.FAULT) {
          dialogues.accept(events.socket(), record);
        } else if (record.value(Values.FAULT_ADDED) != 0) {
          added++;
        } else {
          SiteKey site =
              new SiteKey(events.process(), record.thread, record.value(Values.FAULT_STACK));
          faults.add(new Fault(record.text(), sites.computeIfAbsent(site, key -> key.site(scope))));
          if (++fired > MAX_FAULTS) {
            faults.remove();
          }
        }
      }
    }
    List<String> spared = new ArrayList<>();
    List<String> processes = new ArrayList<>();
    List<End> ends = new ArrayList<>();
    for (TracedProcess process : trace.processes()) {
      if (scope == Scope.ALL_BUT_BUILD_TOOLS && BuildTools.isProcess(process.name())) {
        spared.add(process.name());
      } else {
        processes.add(process.name());
        process.sockets().stream()
            .filter(Survey::isApplicationsConnection)
            .forEach(socket -> ends.add(new End(socket, dialogues.of(socket))));
      }
    }
    return new Survey(spared, processes, ends, List.copyOf(faults), fired, added);
  }

  /** Globs that cover the processes with connections. */
  public List<String> targets() {
    return ends.stream().map(End::glob).distinct().toList();
  }

  long bytes() {
    return ends.stream()
        .mapToLong(end -> end.socket.received().bytes() + end.socket.sent().bytes())
        .sum();
  }

  long calls() {
    return ends.stream()
        .mapToLong(end -> end.socket.received().calls() + end.socket.sent().calls())
        .sum();
  }

  /** Matches this process in the next run too, and holds nothing that would end a rule. */
  static String glob(String process) {
    return process
        .replaceAll("^surefirebooter.*\\.jar$", "surefirebooter*.jar")
        .replaceAll("[^A-Za-z0-9._*-]", "?")
        .replaceAll("\\d{6,}", "*");
  }

  private static boolean isApplicationsConnection(TracedSocket socket) {
    return socket.role() == Role.FOUND
        ? socket.received().calls() + socket.sent().calls() > 0
        : (socket.role() == Role.DIALLED || socket.role() == Role.ACCEPTED)
            && !BuildTools.isCaller(socket.stack(), socket.process().name());
  }
}
