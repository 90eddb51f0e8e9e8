package dev.shunt.cli.show;

import com.google.gson.stream.JsonWriter;
import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.request.Request;
import dev.shunt.analysis.request.Timing;
import dev.shunt.analysis.request.Timings;
import dev.shunt.cli.io.Exit;
import dev.shunt.cli.io.Filter;
import dev.shunt.cli.io.Reveal;
import dev.shunt.cli.io.Terminal;
import dev.shunt.core.options.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code shunt show}. */
@Command(
    name = "show",
    sortOptions = false,
    description = "Lists the calls of all processes in time order, and sums up each connection.",
    footer = {"", "Example: shunt show before --connection c1 --call read,write --hex"})
public final class ShowCommand implements Callable<Integer> {
  private static final int MAX_PAYLOAD = 16 << 20;

  @Parameters(
      arity = "1..*",
      paramLabel = "TRACE",
      description = "Directories, or single processes' files, of one run.")
  private List<Path> paths = new ArrayList<>();

  @Mixin private Filter filter = new Filter();
  @Mixin private Sieve sieve = new Sieve();

  @Option(
      names = "--payload",
      paramLabel = "SIZE",
      description = "How much of each call's payload to show: up to 16m, or all. Default: 64.")
  private String payload = "64";

  @Option(names = "--hex", description = "Show payload as a hex dump.")
  private boolean hex;

  @Option(
      names = "--summary",
      description =
          "Leave out the calls, and show where each connection was opened and where the time went.")
  private boolean summaryOnly;

  @Mixin private Reveal reveal = new Reveal();

  @Option(names = "--json", description = "Print one JSON document.")
  private boolean json;

  private final Terminal terminal;

  public ShowCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    int payloadLimit = payloadLimit();
    if (summaryOnly && sieve.picksCalls()) {
      throw new Trouble(
          "--slower-than, --grep and --thread pick calls, which --summary leaves out");
    }
    Trace trace = reveal.of(terminal.open(paths));
    filter.requireMatches(List.of(trace));
    Predicate<Entry> picked = sieve.of(trace);
    if (json) {
      terminal.json(writer -> writeJson(writer, trace, picked, payloadLimit));
    } else {
      printText(trace, picked, payloadLimit);
    }
    return Exit.FINE;
  }

  private void printText(Trace trace, Predicate<Entry> picked, int payloadLimit)
      throws IOException {
    ShowText text = new ShowText(terminal, trace, hex);
    Set<TracedConnection> matched = new HashSet<>();
    if (!summaryOnly) {
      text.printUnfinished(
          list(
              trace,
              picked,
              payloadLimit,
              entry -> {
                text.print(entry);
                if (sieve.readsPayload() && entry.connection() != null) {
                  matched.add(entry.connection());
                }
              }));
      terminal.line("");
    }
    for (TracedProcess process : processes(trace)) {
      text.printSummary(process);
    }
    for (TracedConnection connection : connections(trace)) {
      if (!sieve.readsPayload() || matched.contains(connection)) {
        text.printSummary(connection, summaryOnly);
      }
    }
    for (Timing peer : summaryOnly ? peers(trace) : List.<Timing>of()) {
      PeerText.print(terminal, peer);
    }
  }

  private void writeJson(JsonWriter writer, Trace trace, Predicate<Entry> picked, int payloadLimit)
      throws IOException {
    ShowJson parts = new ShowJson(writer);
    writer.beginObject().name("start").value(trace.start().toString());
    writer.name("processes").beginArray();
    for (TracedProcess process : processes(trace)) {
      parts.write(process);
    }
    writer.endArray().name("connections").beginArray();
    for (TracedConnection connection : connections(trace)) {
      parts.write(connection);
    }
    writer.endArray().name("peers").beginArray();
    for (Timing peer : peers(trace)) {
      parts.write(peer);
    }
    writer.endArray();
    if (!summaryOnly) {
      writer.name("calls").beginArray();
      List<Entry> unfinished = list(trace, picked, payloadLimit, parts::write);
      writer.endArray().name("unfinished").beginArray();
      for (Entry entry : unfinished) {
        parts.write(entry);
      }
      writer.endArray();
    }
    writer.endObject();
  }

  /** Returns the calls that were listed as they began, and never returned. */
  private List<Entry> list(
      Trace trace, Predicate<Entry> picked, int payloadLimit, Listing.Sink sink)
      throws IOException {
    Listing.Sink sieved =
        entry -> {
          if (picked.test(entry)) {
            sink.accept(entry);
          }
        };
    // In JSON a call keeps the name under which it was recorded.
    Listing listing =
        new Listing(filter, !json, payloadLimit, sieve.readsPayload() ? MAX_PAYLOAD : 0, sieved);
    return listing.list(trace, progress()).stream().filter(picked).toList();
  }

  private List<Timing> peers(Trace trace) throws IOException {
    BiPredicate<Long, Long> window = sieve.window(trace);

    Predicate<Request> counts =
        request ->
            window.test(request.askedTime(), request.endTime())
                && filter.selects(request.connection())
                && filter.selects(request.socket().process());
    return Timings.of(trace, counts, request -> {}, terminal.progress("timing"));
  }

  private Progress progress() {
    return terminal.progressWhilePrinting("listing");
  }

  private List<TracedProcess> processes(Trace trace) {
    return trace.processes().stream().filter(filter::selects).toList();
  }

  private List<TracedConnection> connections(Trace trace) {
    return trace.connections().stream()
        .filter(
            connection ->
                filter.selects(connection)
                    && (isSelected(connection.client()) || isSelected(connection.server())))
        .toList();
  }

  private boolean isSelected(@Nullable TracedSocket end) {
    return end != null && filter.selects(end.process());
  }

  private int payloadLimit() {
    Setting size = new Setting("--payload", payload);
    long bytes = payload.equalsIgnoreCase("all") ? MAX_PAYLOAD : size.bytes();
    if (bytes > MAX_PAYLOAD) {
      throw size.invalid("expected at most 16m");
    }
    return (int) bytes;
  }
}
