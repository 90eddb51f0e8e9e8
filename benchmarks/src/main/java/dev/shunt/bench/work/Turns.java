package dev.shunt.bench.work;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * When a client may work. Variants that are expected to differ by a few percent warm up one after
 * another and then take short turns, so that the machine's moods hit them alike. They agree by the
 * clock: on Linux, {@code System.nanoTime} is one clock for all processes.
 */
public record Turns(long start, long turnNanos, int own, int players) {
  private static final long POLL_NANOS = 20_000_000;
  private static final String INVITATION = "take-turns";
  private static final String WARM = "warm";
  private static final String SCHEDULE = "turns";

  static Turns alone() {
    return new Turns(System.nanoTime(), Integer.MAX_VALUE, 0, 1);
  }

  /** Makes the client that will use this directory wait for a schedule once it is warm. */
  public static void invite(Path directory) throws IOException {
    Files.createFile(directory.resolve(INVITATION));
  }

  public static boolean isWarm(Path directory) {
    return Files.exists(directory.resolve(WARM));
  }

  public static void begin(List<Path> directories, Duration turn) throws IOException {
    long start = System.nanoTime() + 5 * POLL_NANOS;
    for (int own = 0; own < directories.size(); own++) {
      Path draft = directories.get(own).resolve(SCHEDULE + ".draft");
      Files.writeString(
          draft, start + "\n" + turn.toNanos() + "\n" + own + "\n" + directories.size());
      Files.move(draft, draft.resolveSibling(SCHEDULE), StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /** Called by a client that has warmed up. Returns as the first of all turns begins. */
  static Turns join(Path directory) throws IOException {
    if (Files.notExists(directory.resolve(INVITATION))) {
      return alone();
    }
    Files.createFile(directory.resolve(WARM));
    return follow(directory);
  }

  /** As above, for whoever works beside a client that has joined. */
  static Turns follow(Path directory) throws IOException {
    while (Files.notExists(directory.resolve(SCHEDULE))) {
      if (Files.notExists(directory)) {
        throw new IOException("the round was abandoned");
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
    List<String> fields = Files.readAllLines(directory.resolve(SCHEDULE));
    Turns turns =
        new Turns(
            Long.parseLong(fields.get(0)),
            Long.parseLong(fields.get(1)),
            Integer.parseInt(fields.get(2)),
            Integer.parseInt(fields.get(3)));
    sleepUntil(turns.start);
    return turns;
  }

  /** When every player has had at least this much time, and each the same. */
  long endAfter(long nanos) {
    long turnsEach = (nanos + turnNanos - 1) / turnNanos;
    return start + (players == 1 ? nanos : turnsEach * turnNanos * players);
  }

  /** Sleeps through the others' turns, and returns when its own will end. Any thread may call. */
  long awaitOwn() {
    long turn = (System.nanoTime() - start) / turnNanos;
    long next = start + (turn + Math.floorMod(own - turn, players)) * turnNanos;
    sleepUntil(next);
    return next + turnNanos;
  }

  private static void sleepUntil(long time) {
    for (long left = time - System.nanoTime(); left > 0; left = time - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
  }
}
