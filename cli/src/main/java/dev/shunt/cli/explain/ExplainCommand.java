package dev.shunt.cli.explain;

import com.google.gson.stream.JsonWriter;
import dev.shunt.analysis.Plural;
import dev.shunt.analysis.explain.Explanation;
import dev.shunt.analysis.explain.Finding;
import dev.shunt.analysis.explain.LastWords;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.request.Request;
import dev.shunt.analysis.search.Search;
import dev.shunt.cli.io.Escape;
import dev.shunt.cli.io.Exit;
import dev.shunt.cli.io.Reveal;
import dev.shunt.cli.io.Terminal;
import dev.shunt.cli.io.Terminal.Style;
import dev.shunt.core.options.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code shunt explain}. */
@Command(
    name = "explain",
    description = "Says why a run hung or broke. Exits with 1 if it finds something.")
public final class ExplainCommand implements Callable<Integer> {
  private static final int SHOWN_OF_A_KIND = 10;

  private final Terminal terminal;

  @Parameters(
      arity = "1..*",
      paramLabel = "TRACE|PID",
      description = "Directories or files of one run, or running JVMs to watch.")
  private List<Path> targets = new ArrayList<>();

  @Option(
      names = "--for",
      paramLabel = "DURATION",
      description = "How long to watch a PID. Default: 5s.")
  private String watchTime = "5s";

  @Option(
      names = "--plaintext",
      description = "Also record what passes through a PID's TLS while it is watched.")
  private boolean plaintext;

  @Mixin private Reveal reveal = new Reveal();

  @Option(names = "--json", description = "Print every finding and wait as JSON.")
  private boolean json;

  public ExplainCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Glimpse glimpse =
        new Glimpse(terminal, Search.timeout(new Setting("--for", watchTime)), plaintext)) {
      Trace trace = reveal.of(terminal.open(glimpse.tracesOf(targets)));
      return explain(
          trace, glimpse.hasMetJvm() ? SocketTimes.lastWords(trace.start()) : LastWords.UNKNOWN);
    }
  }

  private int explain(Trace trace, LastWords lastWords) throws IOException {
    Explanation explanation = Explanation.of(trace, lastWords, terminal.progress("explaining"));
    if (json) {
      terminal.json(out -> write(out, trace, explanation));
    } else if (explanation.findings().isEmpty()) {
      printNoFinding(trace, explanation.notable(), explanation.unseen());
    } else {
      print(explanation.findings());
    }
    return explanation.findings().isEmpty() ? Exit.FINE : Exit.FINDING;
  }

  private void print(List<Finding> findings) throws IOException {
    Map<Finding.Kind, Integer> counts = new EnumMap<>(Finding.Kind.class);
    int hidden = 0;
    for (Finding finding : findings) {
      if (counts.merge(finding.kind(), 1, Integer::sum) > SHOWN_OF_A_KIND) {
        hidden++;
        continue;
      }
      terminal.line(
          terminal.styled(Style.RED, finding.kind().label() + ": ")
              + terminal.styled(Style.BOLD, finding.sentence()));
      for (String line : finding.evidence()) {
        terminal.line("  - " + line);
      }
      terminal.line("");
    }
    terminal.line(
        Plural.count(findings.size(), "finding")
            + (hidden == 0 ? "." : "; --json shows the " + hidden + " left out here."));
  }

  private void printNoFinding(Trace trace, List<String> waits, List<String> unseen)
      throws IOException {
    terminal.line(
        "No finding in "
            + (trace.gaps().isEmpty() ? "" : "the recorded part of ")
            + Plural.count(trace.connections().size(), "connection")
            + (waits.isEmpty() ? "." : ". Nothing shows that these waits are overdue:"));
    for (String wait : waits.subList(0, Math.min(waits.size(), SHOWN_OF_A_KIND))) {
      terminal.line("  - " + wait);
    }
    if (waits.size() > SHOWN_OF_A_KIND) {
      terminal.line("  - and " + (waits.size() - SHOWN_OF_A_KIND) + " more, which --json shows");
    }
    if (!unseen.isEmpty()) {
      terminal.line("What it could not see:");
    }
    for (String line : unseen) {
      terminal.line("  - " + line);
    }
  }

  private static void write(JsonWriter out, Trace trace, Explanation explanation)
      throws IOException {
    out.beginObject().name("complete").value(trace.gaps().isEmpty());
    out.name("findings").beginArray();
    for (Finding finding : explanation.findings()) {
      out.beginObject().name("kind").value(finding.kind().label());
      out.name("sentence").value(finding.sentence()).name("time").value(finding.time());
      Request request = finding.request();
      out.name("count")
          .value(finding.count())
          .name("request")
          .value(request == null ? null : Escape.text(request.name()));
      write(out, "evidence", finding.evidence());
      write(
          out, "connections", finding.connections().stream().map(TracedConnection::label).toList());
      out.endObject();
    }
    out.endArray();
    write(out, "waits", explanation.waits());
    write(out, "unseen", explanation.unseen());
    out.endObject();
  }

  private static void write(JsonWriter out, String name, List<String> texts) throws IOException {
    out.name(name).beginArray();
    for (String text : texts) {
      out.value(text);
    }
    out.endArray();
  }
}
