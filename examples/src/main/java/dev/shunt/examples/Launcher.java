package dev.shunt.examples;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A small mpiexec: starts the ranks, relays their output, and ends them all if one fails. */
final class Launcher {
  private static final String PID_VARIABLE = "EXAMPLES_LAUNCHER_PID";

  /** Their flags are among this JVM's own, which are passed on, so they would count twice. */
  private static final Set<String> FLAG_VARIABLES =
      Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  /** A lost peer may be alive, and only out of reach. */
  private static final int CULPRIT_PATIENCE_SECONDS = 2;

  record Exit(int rank, int status) {}

  private final Arguments arguments;
  private final Path directory;
  private final List<Process> ranks = new CopyOnWriteArrayList<>();
  private final List<Thread> relays = new ArrayList<>();
  private final BlockingQueue<Exit> exited = new LinkedBlockingQueue<>();

  Launcher(Arguments arguments) throws IOException {
    this.arguments = arguments;
    directory =
        arguments.jobDirectory != null
            ? arguments.jobDirectory
            : Files.createTempDirectory("examples-job-");
  }

  /** Makes a rank end with its launcher, even one that was killed and could not end it. */
  static void haltWhenGone() {
    String pid = System.getenv(PID_VARIABLE);
    if (pid != null) {
      Runnable halt = () -> Runtime.getRuntime().halt(1);
      ProcessHandle.of(Long.parseLong(pid))
          .ifPresentOrElse(launcher -> whenEnded(launcher.onExit(), halt), halt);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Neither an exit nor these actions can fail.
  private static void whenEnded(CompletableFuture<?> exit, Runnable action) {
    exit.thenRun(action);
  }

  /** Returns the exit status of the rank that failed, or 0. */
  int run() throws IOException, InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::cleanUp));
    for (int rank = 0; rank < arguments.ranks; rank++) {
      start(rank);
    }
    Exit outcome = awaitOutcome(exited, arguments.ranks);
    int status = outcome.status();
    killRanks();
    for (Thread relay : relays) {
      relay.join();
    }
    if (status != 0) {
      System.err.println(
          "examples: rank "
              + outcome.rank()
              + " died with exit status "
              + status
              + ", which ends the job");
    }
    return status;
  }

  /** The first failure, or the last success. Ranks that lost a peer can be reaped before it is. */
  static Exit awaitOutcome(BlockingQueue<Exit> exited, int ranks) throws InterruptedException {
    Exit outcome = exited.take();
    int running = ranks - 1;
    for (; running > 0 && outcome.status() == 0; running--) {
      outcome = exited.take();
    }
    for (; running > 0 && outcome.status() == Rank.LOST_A_PEER; running--) {
      Exit next = exited.poll(CULPRIT_PATIENCE_SECONDS, TimeUnit.SECONDS);
      if (next == null) {
        break;
      }
      if (next.status() != 0 && next.status() != Rank.LOST_A_PEER) {
        outcome = next;
      }
    }
    return outcome;
  }

  private void start(int rank) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(arguments.forRanks);
    command.addAll(List.of("--job-dir", directory.toString()));

    ProcessBuilder builder = new ProcessBuilder(command);
    Map<String, String> environment = builder.environment();
    environment.keySet().removeAll(FLAG_VARIABLES);
    environment.keySet().removeIf(name -> name.startsWith("OMPI_COMM_WORLD_"));
    environment.put("PMI_RANK", Integer.toString(rank));
    environment.put("PMI_SIZE", Integer.toString(arguments.ranks));
    environment.put(PID_VARIABLE, Long.toString(ProcessHandle.current().pid()));

    Process process = builder.start();
    ranks.add(process);
    process.getOutputStream().close();
    relay(process.inputReader(), System.out);
    relay(process.errorReader(), System.err);
    whenEnded(process.onExit(), () -> exited.add(new Exit(rank, process.exitValue())));
  }

  /** Copies whole lines, so that two ranks' output never mixes within one. */
  private void relay(BufferedReader from, PrintStream to) {
    Thread relay = new Thread(() -> from.lines().forEach(to::println));
    relays.add(relay);
    relay.start();
  }

  private void killRanks() {
    // Through the handle, since Process would also close the pipes, with last words still in them.
    ranks.forEach(rank -> rank.toHandle().destroyForcibly());
    ranks.forEach(rank -> rank.onExit().join());
  }

  private void cleanUp() {
    killRanks();
    if (arguments.jobDirectory == null) {
      try (Stream<Path> files = Files.list(directory)) {
        for (Path file : files.toList()) {
          Files.delete(file);
        }
        Files.delete(directory);
      } catch (IOException e) {
        System.err.println("examples: cannot remove " + directory + ": " + e);
      }
    }
  }
}
