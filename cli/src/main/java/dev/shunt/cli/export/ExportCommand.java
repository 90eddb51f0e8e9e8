package dev.shunt.cli.export;

import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.cli.io.Exit;
import dev.shunt.cli.io.Terminal;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code shunt export}. */
@Command(
    name = "export",
    description = "Writes a trace as packets for Wireshark, or as a timeline for Perfetto.",
    footer = {"", "Example:", "  shunt export --format pcapng -o run.pcapng run"})
@SuppressWarnings("NullAway.Init") // Picocli sets the required arguments.
public final class ExportCommand implements Callable<Integer> {
  enum Format {
    PCAPNG,
    PERFETTO
  }

  private final Terminal terminal;

  @Option(
      names = "--format",
      required = true,
      paramLabel = "FORMAT",
      description = "pcapng or perfetto.")
  private Format format;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILE",
      description = "The file to write, readable by you only.")
  private Path output;

  @Parameters(
      arity = "1..*",
      paramLabel = "TRACE",
      description = "Directories, or single processes' files, of one run.")
  private List<Path> paths = new ArrayList<>();

  public ExportCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    OutputFile file = new OutputFile(output);
    Trace trace = terminal.open(paths);
    if (trace.connections().isEmpty()) {
      terminal.warn(trace.name() + " holds no connection");
    }
    Progress progress = terminal.progress("writing " + output);
    file.write(
        switch (format) {
          case PCAPNG -> out -> PcapngExport.write(trace.revealed(true), out, progress);
          case PERFETTO -> out -> writeTimeline(trace, out, progress);
        });
    return Exit.FINE;
  }

  private void writeTimeline(Trace trace, OutputStream out, Progress progress) throws IOException {
    PerfettoExport timeline = new PerfettoExport(out);
    timeline.write(trace, progress);
    if (timeline.lostArrows()) {
      terminal.warn(
          "some arrows are left out: over " + Arrows.MAX_WAITING + " calls awaited their match");
    }
  }
}
