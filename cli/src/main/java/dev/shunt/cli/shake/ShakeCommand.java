package dev.shunt.cli.shake;

import dev.shunt.analysis.Plural;
import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.search.Search;
import dev.shunt.analysis.search.Verdict;
import dev.shunt.cli.io.Exit;
import dev.shunt.cli.io.Reveal;
import dev.shunt.cli.io.Terminal;
import dev.shunt.cli.launch.AgentSettings;
import dev.shunt.cli.launch.LaunchFlags;
import dev.shunt.core.options.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code shunt shake}. */
@Command(
    name = "shake",
    sortOptions = false,
    showEndOfOptionsDelimiterInUsageHelp = true,
    description =
        "Reruns a command under legal faults, and shrinks the first failure. Exits with 1 if it"
            + " finds one.",
    footer = {"", "Example: shunt shake -- mvn test"})
public final class ShakeCommand implements Callable<Integer> {
  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Runs under faults. Default: 20, or up to 200 with --hard.")
  private @Nullable Integer runs;

  @Option(names = "--seed", paramLabel = "N", description = "The first run's seed. Default: 1.")
  private long seed = 1;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description =
          "A run that lasts longer has failed. Default: one that moves no bytes for much longer"
              + " than the undisturbed run took.")
  private @Nullable String timeout;

  @Option(
      names = "--shrink-runs",
      paramLabel = "N",
      description = "The most reruns for shrinking. Default: 60.")
  private int shrinkRuns = Search.SHRINK_RUNS;

  @Option(
      names = "--keep-going",
      description = "Go on after a failure, and list each distinct one.")
  private boolean keepsGoing;

  @Option(
      names = "--skip",
      paramLabel = "PLACE",
      description =
          "Inject nothing at this class, method or File.java:LINE; or no fault of this kind.")
  private List<String> skips = new ArrayList<>();

  @Option(
      names = "--hard",
      description =
          "Break connections instead, and look for hangs, swallowed timeouts, wrong answers and leaks.")
  private boolean hard;

  @Mixin private Reveal reveal = new Reveal();

  @Option(names = "--json", description = "Print the result as JSON.")
  private boolean json;

  @Mixin private LaunchFlags flags = new LaunchFlags();

  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "The command and its arguments.")
  private List<String> command = new ArrayList<>();

  private final Terminal terminal;

  public ShakeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {

    AgentSettings settings = flags.settings();
    Map<String, String> given = settings.values();
    if (given.containsKey("seed")) {
      throw new Trouble("each run has its own seed: give the first with --seed");
    }
    if (given.containsKey("strict") && settings.options().strict) {
      throw new Trouble("shake needs no strict=true: it fails by itself if nothing is injected");
    }
    Search.Request request = request(settings);
    Path keptTrace = settings.traceDir();
    if (keptTrace != null) {
      // Refuses an unusable directory now, rather than after the search.
      flags.prepare(command, settings);
    } else if (!given.containsKey("payload")) {
      settings = settings.with("payload", "0");
    }
    try (Workspace workspace = new Workspace()) {
      CommandRunner runner =
          new CommandRunner(terminal, workspace, flags, settings, command, reveal);
      Verdict verdict = new Search(runner, request).run();
      if (!verdict.bugs().isEmpty() && keptTrace != null) {
        runner.keepFailure(keptTrace);
        terminal.tell("the failure's trace is in " + keptTrace);
      }
      if (verdict.untried() > 0) {
        terminal.warn(Plural.count(verdict.untried(), "hard fault") + " did not fit into --runs");
      }
      return report(verdict, given);
    }
  }

  private int report(Verdict verdict, Map<String, String> given) throws IOException {
    List<String> replays = new ArrayList<>();
    for (Verdict.Bug bug : verdict.bugs()) {
      replays.add(Replay.line(replayFlags(given), bug.shrunk(), command));
    }
    if (json) {
      terminal.json(out -> new JsonReport(out).write(verdict, replays));
    } else {
      new TextReport(terminal).print(verdict, replays);
    }
    return replays.isEmpty() ? Exit.FINE : Exit.FINDING;
  }

  private List<String> replayFlags(Map<String, String> given) {
    List<String> words = new ArrayList<>();
    if (flags.usesDummy()) {
      words.add("--dummy");
      if (!given.containsKey("print")) {
        words.addAll(List.of("--set", "print=false"));
      }
    }
    given.forEach(
        (key, value) -> {
          if (!key.equals("trace") && !key.equals("faults")) {
            words.addAll(List.of("--set", key + "=" + value));
          }
        });
    return words;
  }

  private Search.Request request(AgentSettings settings) {
    int allowed = runs != null ? runs : hard ? Search.HARD_RUNS : Search.LEGAL_RUNS;
    new Setting("--runs", Integer.toString(allowed)).integer(1, Integer.MAX_VALUE);
    new Setting("--shrink-runs", Integer.toString(shrinkRuns)).integer(0, Integer.MAX_VALUE);
    List<String> rules = Search.textsOf(settings.options().faults);

    Duration limit = timeout == null ? null : Search.timeout(new Setting("--timeout", timeout));
    return new Search.Request(allowed, shrinkRuns, seed, limit, rules, skips, keepsGoing, hard);
  }
}
