package dev.shunt.cli.diff;

import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.diff.Comparison;
import dev.shunt.analysis.diff.Difference;
import dev.shunt.analysis.diff.Rules;
import dev.shunt.analysis.model.Trace;
import dev.shunt.cli.io.Exit;
import dev.shunt.cli.io.Filter;
import dev.shunt.cli.io.Reveal;
import dev.shunt.cli.io.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code shunt diff}. */
@Command(
    name = "diff",
    sortOptions = false,
    description = "Tells whether two runs said the same things, and where they first part.",
    footer = {"", "Example: shunt diff before after --mask 'Date: [^\\r]*'"})
public final class DiffCommand implements Callable<Integer> {
  @Parameters(
      arity = "2",
      paramLabel = "TRACE",
      hideParamSyntax = true,
      description = "Two traces: each a directory, or one process's file.")
  private List<Path> traces = new ArrayList<>();

  @Mixin private Masks masks = new Masks();

  @Option(names = "--calls", description = "Also compare the calls' kinds and sizes.")
  private boolean comparesCalls;

  @Option(names = "--require-ring", description = "Fail a run that never left TCP.")
  private boolean requiresRing;

  @Option(
      names = "--pool",
      paramLabel = "auto|always|never",
      description = "When requests may move between connections. Default: auto.")
  private Rules.Pooling pooling = Rules.Pooling.AUTO;

  @Mixin private Filter filter = new Filter();

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "List at most N differences. Default: 5.")
  private int limit = 5;

  @Mixin private Reveal reveal = new Reveal();

  @Option(names = "--json", description = "Print one JSON document.")
  private boolean json;

  private final Terminal terminal;

  public DiffCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (limit < 1) {
      throw new Trouble("--limit takes 1 or more");
    }
    if (!comparesCalls
        && filter.calls().stream().noneMatch(call -> call.reads() || call.writes())) {
      throw new Trouble(
          "--call names no read or write, so there is nothing to compare without --calls");
    }
    Rules rules =
        new Rules(masks.lens(), masks.byPeer(), comparesCalls, requiresRing, pooling, filter);
    Comparison comparison =
        Comparison.of(
            open(traces.get(0)), open(traces.get(1)), rules, terminal.progress("comparing"));
    List<Difference> listed = comparison.differences().stream().limit(limit).toList();
    if (json) {
      terminal.json(writer -> DiffJson.write(writer, comparison, listed));
    } else {
      new DiffText(terminal, rules).print(comparison, listed);
    }
    return comparison.isEqual() ? Exit.FINE : Exit.FINDING;
  }

  /** With no warning, since an incomplete trace is an error here. */
  private Trace open(Path path) throws IOException {
    return reveal.of(Trace.open(path, terminal.progress("reading " + path)));
  }
}
