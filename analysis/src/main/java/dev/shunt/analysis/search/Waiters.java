package dev.shunt.analysis.search;

import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the user's line that waits for an answer which another thread reads. */
final class Waiters {
  private static final Pattern AWAITS =
      Pattern.compile(
          "Future|Promise|CountDownLatch|BlockingQueue|Semaphore|Condition|Object\\.wait");
  private static final Pattern IDLES =
      Pattern.compile("Thread\\.(sleep|join)|\\.awaitTermination\\(");

  private record Seen(TracedProcess process, long thread, long since, List<String> stack) {}

  private final Map<List<Object>, Seen> parked = new HashMap<>();

  void accept(TracedProcess process, TraceRecord record) {
    List<Object> thread = List.of(process, record.thread);
    if (record.type == RecordType.SIGHTING
        && record.value(Values.SIGHTING_STATE) == Values.STATE_PARKED) {
      long since = record.time - record.value(Values.SIGHTING_LEAST_AGE);
      parked.put(
          thread,
          new Seen(
              process, record.thread, since, process.stack(record.value(Values.SIGHTING_STACK))));
    } else if (record.type == RecordType.SIGHTING || record.type.isCall()) {
      parked.remove(thread);
    }
  }

  /** The thread that has asked, or else the one that began to wait nearest to that time. */
  Optional<Fault.Site> on(TracedProcess process, Usage usage) {
    return parked.values().stream()
        .filter(seen -> seen.process == process && process.ownCode().in(seen.stack).isPresent())
        .min(
            Comparator.comparing((Seen seen) -> !process.ownCode().isUsers(seen.stack))
                .thenComparing(seen -> seen.thread != usage.asker)
                .thenComparing(seen -> passes(seen, IDLES))
                .thenComparing(seen -> !passes(seen, AWAITS))
                .thenComparingLong(seen -> Math.abs(seen.since - usage.askedTime)))
        .map(
            seen ->
                new Fault.Site(process.name(), "", process.threadName(seen.thread), seen.stack));
  }

  private static boolean passes(Seen seen, Pattern method) {
    return seen.stack.stream().anyMatch(frame -> method.matcher(frame).find());
  }
}
