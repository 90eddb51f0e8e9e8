package dev.shunt.cli;

import dev.shunt.analysis.Trouble;
import dev.shunt.cli.diff.DiffCommand;
import dev.shunt.cli.explain.ExplainCommand;
import dev.shunt.cli.export.ExportCommand;
import dev.shunt.cli.io.Exit;
import dev.shunt.cli.io.Terminal;
import dev.shunt.cli.launch.AttachCommand;
import dev.shunt.cli.launch.DetachCommand;
import dev.shunt.cli.launch.RunCommand;
import dev.shunt.cli.report.ReportCommand;
import dev.shunt.cli.shake.ShakeCommand;
import dev.shunt.cli.show.ShowCommand;
import dev.shunt.cli.stat.StatCommand;
import dev.shunt.core.options.HomePath;
import dev.shunt.core.options.OptionException;
import dev.shunt.core.text.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Picks the subcommand, and turns whatever goes wrong into one line and an exit status. */
@Command(
    name = "shunt",
    description = "Runs JVMs under Shunt's agents, and reads the traces that they record.",
    footer = {"", "'shunt help options' and 'shunt help faults' list what the agent takes."},
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    versionProvider = Main.Version.class)
public final class Main {
  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"shunt " + Main.class.getPackage().getImplementationVersion()};
    }
  }

  private Main() {}

  public static void main(String[] arguments) {
    // Newer JDKs would warn, and the decoders use only the heap.
    System.setProperty("io.netty.noUnsafe", "true");
    System.exit(run(Terminal.ofThisProcess(), arguments));
  }

  /** Returns the exit status. */
  public static int run(Terminal terminal, String... arguments) {
    try {
      try {
        return commandLine(terminal).execute(arguments.length == 0 ? help() : arguments);
      } finally {
        terminal.out().flush();
      }
    } catch (IOException | RuntimeException | VirtualMachineError failure) {
      return report(terminal, failure);
    }
  }

  private static CommandLine commandLine(Terminal terminal) {
    CommandLine line = new CommandLine(new Main());
    // Each is a Callable<Integer> that returns its exit status.
    line.addSubcommand(new CommandLine(new RunCommand(terminal)).setStopAtPositional(true));
    line.addSubcommand(new StatCommand(terminal));
    line.addSubcommand(new AttachCommand(terminal));
    line.addSubcommand(new DetachCommand(terminal));
    line.addSubcommand(new ShowCommand(terminal));
    line.addSubcommand(new DiffCommand(terminal));
    line.addSubcommand(new ExplainCommand(terminal));
    line.addSubcommand(new ExportCommand(terminal));
    line.addSubcommand(new ReportCommand(terminal));
    line.addSubcommand(new CommandLine(new ShakeCommand(terminal)).setStopAtPositional(true));
    line.addSubcommand(new HelpCommand(terminal, line));
    line.addSubcommand(new AutoComplete.GenerateCompletion());
    return line.setExpandAtFiles(false)
        .registerConverter(Path.class, typed -> Path.of(HomePath.expand(typed, System.getenv())))
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOut(new PrintWriter(terminal.out()))
        .setColorScheme(
            CommandLine.Help.defaultColorScheme(terminal.hasColour() ? Ansi.ON : Ansi.OFF))
        .setParameterExceptionHandler((bad, arguments) -> report(terminal, bad))
        .setExecutionExceptionHandler((failure, command, parsed) -> report(terminal, failure));
  }

  private static String[] help() {
    return new String[] {"--help"};
  }

  private static int report(Terminal terminal, Throwable failure) {
    if (failure instanceof UncheckedIOException
        || failure instanceof CommandLine.ExecutionException) {
      Throwable cause = failure.getCause();
      if (cause != null) {
        return report(terminal, cause);
      }
    }
    if (failure instanceof IOException && "Broken pipe".equals(failure.getMessage())) {
      return Exit.CLOSED_PIPE;
    }
    terminal.tell(describe(failure));
    return Exit.TROUBLE;
  }

  private static String describe(Throwable failure) {
    if (failure instanceof ParameterException bad) {
      List<String> near =
          bad instanceof UnmatchedArgumentException unknown ? unknown.getSuggestions() : List.of();
      return bad.getMessage()
          + (near.isEmpty() ? "" : "; did you mean '" + near.get(0) + "'?")
          + (" (see '" + bad.getCommandLine().getCommandSpec().qualifiedName() + " --help')");
    }
    if (failure instanceof Trouble || failure instanceof OptionException) {
      return String.valueOf(failure.getMessage());
    }
    if (failure instanceof FileSystemException file && file.getReason() == null) {
      return file.getFile() + ": " + Text.causeOf(file);
    }
    if (failure instanceof IOException trouble) {
      return Text.causeOf(trouble);
    }
    if (failure instanceof OutOfMemoryError) {
      return "out of memory: give Java more, as with JAVA_OPTS=-Xmx4g, or read fewer processes";
    }
    StackTraceElement[] stack = failure.getStackTrace();
    return "internal error: " + failure + (stack.length == 0 ? "" : " at " + stack[0]);
  }
}
