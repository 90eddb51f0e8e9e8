package dev.shunt.cli;

import dev.shunt.analysis.Trouble;
import dev.shunt.cli.io.Exit;
import dev.shunt.cli.io.Terminal;
import dev.shunt.core.options.FaultKey;
import dev.shunt.core.options.FaultKind;
import dev.shunt.core.options.Option;
import dev.shunt.core.options.Spelling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code shunt help}. */
@Command(name = "help", description = "Describes a command, the agent's options, or the faults.")
final class HelpCommand implements Callable<Integer> {
  private static final String OPTIONS = "options";
  private static final String FAULTS = "faults";

  @Parameters(arity = "0..1", paramLabel = "TOPIC", description = "A command, options or faults.")
  private @Nullable String topic;

  private final Terminal terminal;
  private final CommandLine shunt;

  HelpCommand(Terminal terminal, CommandLine shunt) {
    this.terminal = terminal;
    this.shunt = shunt;
  }

  @Override
  public Integer call() throws IOException {
    CommandLine command = topic == null ? shunt : shunt.getSubcommands().get(topic);
    if (command != null) {
      command.usage(shunt.getOut(), shunt.getColorScheme());
    } else if (OPTIONS.equals(topic)) {
      listOptions();
    } else if (FAULTS.equals(topic)) {
      listFaults();
    } else {
      List<String> topics = new ArrayList<>(List.of(OPTIONS, FAULTS));
      topics.addAll(shunt.getSubcommands().keySet());
      throw new Trouble(
          "there is no help on '" + topic + "'" + Spelling.hint(String.valueOf(topic), topics));
    }
    return Exit.FINE;
  }

  private void listOptions() throws IOException {
    terminal.line(
        """
        Give the agent's options as KEY=VALUE, joined by commas, after the jar's name or --set.
        The property shunt.KEY and the variable SHUNT_KEY work too.
        """);
    for (Option option : Option.values()) {
      String usual = option.defaultText.isEmpty() ? "" : " (default: " + option.defaultText + ")";
      entry(option.key + "=" + option.form + usual, option.meaning);
    }
  }

  private void listFaults() throws IOException {
    terminal.line("The option faults takes rules of the form KIND[:KEY=VALUE]..., joined by +.");
    terminal.line("With faults=@FILE, each line holds one, and # begins a comment.");
    terminal.line("Every kind takes the keys " + String.join(", ", FaultKind.COMMON_KEYS) + ".");
    terminal.line("\nA correct program survives these, and the kind legal stands for them all:");
    listFaults(true);
    terminal.line("\nThese break a connection, or slow it down:");
    listFaults(false);
    terminal.line("\nThe keys:");
    for (FaultKey key : FaultKey.values()) {
      entry(key.label + "=" + key.form, key.meaning);
    }
  }

  private void listFaults(boolean legal) throws IOException {
    for (FaultKind kind : FaultKind.values()) {
      if (kind.legal == legal) {
        String keys = String.join(", ", kind.ownKeys());
        entry(kind.label + (keys.isEmpty() ? "" : " (" + keys + ")"), kind.meaning);
      }
    }
  }

  private void entry(String head, String meaning) throws IOException {
    terminal.line("  " + terminal.styled(Terminal.Style.BOLD, head) + "\n      " + meaning + ".");
  }
}
