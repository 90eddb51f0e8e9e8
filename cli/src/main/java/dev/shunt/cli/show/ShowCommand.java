package dev.shunt.cli.show;

import com.google.gson.stream.JsonWriter;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.cli.io.Exit;
import dev.shunt.cli.io.Filter;
import dev.shunt.cli.io.Terminal;
import dev.shunt.core.options.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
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

  @Parameters(paramLabel = "TRACE", description = "A directory, or one process's file.")
  private Path path = Path.of("");

  @Mixin private Filter filter = new Filter();

  @Option(
      names = "--payload",
      paramLabel = "SIZE",
      description = "How much of each call's payload to show: up to 16m, or all. Default: 64.")
  private String payload = "64";

  @Option(names = "--hex", description = "Show payload as a hex dump.")
  private boolean hex;

  @Option(
      names = "--summary",
      description = "Leave out the calls, and show where each connection was opened.")
  private boolean summaryOnly;

  @Option(names = "--json", description = "Print one JSON document.")
  private boolean json;

  private final Terminal terminal;

  public ShowCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    int payloadLimit = payloadLimit();
    Trace trace = terminal.open(path);
    filter.requireMatches(List.of(trace));
    if (json) {
      terminal.json(writer -> writeJson(writer, trace, payloadLimit));
    } else {
      printText(trace, payloadLimit);
    }
    return Exit.FINE;
  }

  private void printText(Trace trace, int payloadLimit) throws IOException {
    ShowText text = new ShowText(terminal, trace, hex);
    if (!summaryOnly) {
      text.printUnfinished(new Listing(filter, payloadLimit, text::print).list(trace, progress()));
      terminal.line("");
    }
    for (TracedProcess process : processes(trace)) {
      text.printSummary(process);
    }
    for (TracedConnection connection : connections(trace)) {
      text.printSummary(connection, summaryOnly);
    }
  }

  private void writeJson(JsonWriter writer, Trace trace, int payloadLimit) throws IOException {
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
    writer.endArray();
    if (!summaryOnly) {
      writer.name("calls").beginArray();
      List<Entry> unfinished =
          new Listing(filter, payloadLimit, parts::write).list(trace, progress());
      writer.endArray().name("unfinished").beginArray();
      for (Entry entry : unfinished) {
        parts.write(entry);
      }
      writer.endArray();
    }
    writer.endObject();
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
