package dev.shunt.bench.work;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The main class of a process that only computes: its number of threads, then the plan's directory.
 * Once its input ends, it tells how much it got done while the client was measuring.
 */
public final class Neighbour {
  private static final int COMPUTATIONS_PER_STAMP = 10;
  private static final String WINDOW = "window";
  private static final String RATE = "neighbour-rate";

  private static final long POLL_MILLIS = 20;

  /** Null while it waits for a schedule. */
  private static volatile @Nullable Turns turns = Turns.alone();

  private Neighbour() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path directory = Path.of(arguments[1]);
    Queue<Long> stamps = new ConcurrentLinkedQueue<>();
    for (int i = 0; i < Integer.parseInt(arguments[0]); i++) {
      Thread thread = new Thread(() -> compute(stamps));
      thread.setDaemon(true);
      thread.start();
    }
    Files.createFile(startedFile(directory));
    while (!Turns.isWarm(directory)
        && Files.notExists(directory.resolve(WINDOW))
        && Files.exists(directory)) {
      Thread.sleep(POLL_MILLIS);
    }
    int players = 1;
    if (Turns.isWarm(directory)) {
      turns = null;
      Turns schedule = Turns.follow(directory);
      players = schedule.players();
      turns = schedule;
    }
    Rendezvous.awaitClientExit();
    List<String> window = Files.readAllLines(directory.resolve(WINDOW));
    long start = Long.parseLong(window.get(0));
    long length = Long.parseLong(window.get(1)) - start;
    long done = stamps.stream().filter(at -> at - start >= 0 && at - start < length).count();
    Files.writeString(
        directory.resolve(RATE),
        Double.toString(1e9 * done * COMPUTATIONS_PER_STAMP * players / length));
  }

  private static void compute(Queue<Long> stamps) {
    Computation computation = new Computation();
    while (true) {
      Turns schedule = turns;
      if (schedule == null) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
        continue;
      }
      schedule.awaitOwn();
      for (int i = 0; i < COMPUTATIONS_PER_STAMP; i++) {
        computation.run();
      }
      stamps.add(System.nanoTime());
    }
  }

  /** On Linux, {@code System.nanoTime} is one clock for all processes. */
  public static void tellMeasuredTime(Path directory, long startNanos, long endNanos)
      throws IOException {
    Files.writeString(directory.resolve(WINDOW), startNanos + "\n" + endNanos);
  }

  public static Path startedFile(Path directory) {
    return directory.resolve("neighbour-started");
  }

  /** Computations a second, once the process has exited. */
  public static double rate(Path directory) throws IOException {
    return Double.parseDouble(Files.readString(directory.resolve(RATE)));
  }
}
