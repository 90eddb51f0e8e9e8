package dev.shunt.cli.show;

import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.model.Trace;
import dev.shunt.cli.io.Calls;
import dev.shunt.cli.io.Patterns;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.options.ProcessName;
import dev.shunt.core.options.Setting;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that pick single calls out of a listing. A call must pass every one that is given. */
final class Sieve {
  @Option(
      names = "--since",
      paramLabel = "TIME",
      description =
          "Only calls that end from then on: 12.5s from the start, -30s from the end, or a date and time.")
  private @Nullable String since;

  @Option(names = "--until", paramLabel = "TIME", description = "Only calls that begin by then.")
  private @Nullable String until;

  @Option(
      names = "--slower-than",
      paramLabel = "DURATION",
      description = "Only calls that took longer, or have not returned for longer.")
  private @Nullable String slowerThan;

  @Option(
      names = "--grep",
      paramLabel = "REGEX",
      description = "Only calls whose text or stored payload matches.")
  private @Nullable String grep;

  @Option(
      names = "--thread",
      paramLabel = "NAME",
      description = "Only these threads. * and ? are wildcards.")
  private List<String> threads = new ArrayList<>();

  boolean readsPayload() {
    return grep != null;
  }

  boolean picksCalls() {
    return slowerThan != null || grep != null || !threads.isEmpty();
  }

  /** Whether any of that stretch lies between --since and --until. */
  BiPredicate<Long, Long> window(Trace trace) {
    long from = since == null ? Long.MIN_VALUE : time("--since", since, trace);
    long to = until == null ? Long.MAX_VALUE : time("--until", until, trace);
    if (from > to) {
      throw new Trouble("--since " + since + " is after --until " + until);
    }
    return (start, end) -> end >= from && start <= to;
  }

  Predicate<Entry> of(Trace trace) {
    BiPredicate<Long, Long> window = window(trace);
    long least = slowerThan == null ? -1 : new Setting("--slower-than", slowerThan).nanos();
    Pattern pattern = grep == null ? null : Patterns.compile("--grep", grep);
    threads.forEach(typed -> requireThread(typed, trace));
    long traceEnd = trace.endTime();
    return entry -> {
      TraceRecord record = entry.record;
      long start = record.time - record.duration;
      long lastBegun = Math.max(record.time, record.lastRepeatTime);
      long end = entry.neverReturned ? traceEnd : lastBegun;
      long unfinished = entry.neverReturned ? traceEnd - lastBegun : 0;
      return Math.max(record.duration, unfinished) > least
          && window.test(start, end)
          && (threads.isEmpty()
              || threads.stream()
                  .anyMatch(
                      typed -> ProcessName.matches(typed, entry.process.threadName(record.thread))))
          && (pattern == null || matches(pattern, entry));
    };
  }

  private static boolean matches(Pattern pattern, Entry entry) {
    return pattern.matcher(new String(entry.searched, StandardCharsets.UTF_8)).find()
        || pattern.matcher(new String(entry.searched, StandardCharsets.ISO_8859_1)).find()
        || pattern.matcher(Calls.describe(entry.record)).find();
  }

  private static void requireThread(String typed, Trace trace) {
    List<String> names =
        trace.processes().stream()
            .flatMap(process -> process.threadNames().stream())
            .distinct()
            .sorted()
            .toList();
    if (names.stream().noneMatch(name -> ProcessName.matches(typed, name))) {
      throw new Trouble(
          "no thread matches '"
              + typed
              + "'; there are "
              + String.join(", ", names.stream().limit(20).toList()));
    }
  }

  /** A bare number is in seconds, as the listing prints it. */
  private static long time(String flag, String typed, Trace trace) {
    String text = typed.strip();
    if (text.contains(":")) {
      try {
        TemporalAccessor time =
            DateTimeFormatter.ISO_DATE_TIME
                .withZone(ZoneId.systemDefault())
                .parse(text.replace(' ', 'T'));
        return Duration.between(trace.start(), Instant.from(time)).toNanos();
      } catch (DateTimeException | ArithmeticException bad) {
        throw new Setting(flag, typed)
            .invalid(
                "expected a date and time such as "
                    + trace.start().truncatedTo(ChronoUnit.SECONDS));
      }
    }
    String length = text.replaceFirst("^-", "");
    long nanos = new Setting(flag, length.matches("[\\d.]+") ? length + "s" : length).nanos();
    return text.startsWith("-") ? trace.endTime() - nanos : nanos;
  }
}
