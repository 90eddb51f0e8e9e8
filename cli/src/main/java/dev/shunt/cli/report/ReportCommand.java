package dev.shunt.cli.report;

import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.diff.Lens;
import dev.shunt.analysis.diff.Rules;
import dev.shunt.analysis.model.Trace;
import dev.shunt.cli.diff.Masks;
import dev.shunt.cli.export.OutputFile;
import dev.shunt.cli.io.Exit;
import dev.shunt.cli.io.Filter;
import dev.shunt.cli.io.Reveal;
import dev.shunt.cli.io.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code shunt report}. */
@Command(
    name = "report",
    description = "Writes one offline page about a run, or about two runs and where they part.",
    footer = {"", "Example:", "  shunt report -o report.html before after"})
@SuppressWarnings("NullAway.Init") // Picocli sets the required arguments.
public final class ReportCommand implements Callable<Integer> {
  private record Report(List<Run> runs, @Nullable Parting parting) {}

  private final Terminal terminal;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILE.html",
      description = "The page to write, readable by you only.")
  private Path output;

  @Parameters(
      index = "0",
      paramLabel = "TRACE",
      description = "A trace's directory, or one process's file.")
  private Path first;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "TRACE",
      description = "Another run, to compare with the first.")
  private @Nullable Path second;

  @Mixin private Masks masks = new Masks();

  @Mixin private Reveal reveal = new Reveal();

  public ReportCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (second == null && !(masks.lens().equals(Lens.CLEAR) && masks.byPeer().isEmpty())) {
      throw new Trouble("--preset, --mask and --ignore-content need two traces to compare");
    }
    OutputFile file = new OutputFile(output);
    Trace trace = reveal.of(terminal.open(List.of(first)));
    Report report =
        second == null
            ? new Report(List.of(Run.of(trace, Excerpt.Focus.NONE, terminal)), null)
            : compare(trace, reveal.of(terminal.open(List.of(second))));
    file.write(out -> Page.write(report, out));
    return Exit.FINE;
  }

  private Report compare(Trace one, Trace other) throws IOException {

    Rules rules =
        new Rules(masks.lens(), masks.byPeer(), false, false, Rules.Pooling.AUTO, new Filter());
    Parting parting = Parting.of(one, other, rules, terminal.progress("comparing"));
    return new Report(
        List.of(Run.of(one, parting.focus(0), terminal), Run.of(other, parting.focus(1), terminal)),
        parting);
  }
}
