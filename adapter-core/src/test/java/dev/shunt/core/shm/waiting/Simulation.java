package dev.shunt.core.shm.waiting;

import dev.shunt.core.options.Options;
import java.io.IOException;
import java.util.Map;
import java.util.Properties;
import java.util.function.LongUnaryOperator;

/** One thread that waits for answers, on a clock and a scheduler that exist only here. */
final class Simulation extends Machine {
  static final long MICRO = 1_000;
  static final long MILLI = 1_000_000;
  static final long SECOND = 1_000_000_000;

  private static final long PAUSE_NANOS = 30;

  /** How long the answer to each request takes, by its number. */
  LongUnaryOperator answerNanos = request -> 3 * MICRO;

  /** How long a yield takes, by the time. */
  LongUnaryOperator yieldNanos = time -> 400;

  /** The part of one core that the JIT uses. */
  double compiling;

  long sendNanos = 5 * MICRO;
  long gapNanos = MICRO;
  String options = "";

  // What the latest run came to.
  long waits;
  long spins;
  long savedSleeps;
  long lostNanos;

  private long time;
  private long lastCompilerReading;
  private boolean peerAsleep = true;
  private WaitPolicy policy;
  private Spinner spinner;

  Simulation() {
    super("");
  }

  /** Goes on from where the last run ended. */
  Simulation run(long nanos) throws IOException {
    if (policy == null) {
      policy = new WaitPolicy(new Options(options, new Properties(), Map.of()), this);
      spinner = new Spinner(policy, null);
    }
    waits = 0;
    spins = 0;
    savedSleeps = 0;
    lostNanos = 0;
    long end = time + nanos;
    while (time < end) {
      time += gapNanos;
      request();
    }
    return this;
  }

  double ringShare() {
    return (double) savedSleeps / waits;
  }

  WaitPolicy policy() {
    return policy;
  }

  /** The peer spins for as long as this end's answers cross the ring and requests come soon. */
  private void request() throws IOException {
    long start = time;
    long due = start + answerNanos.applyAsLong(waits++);
    peerAsleep |= gapNanos > policy.spinNanos;
    if (peerAsleep) {
      policy.noteSend(sendNanos);
      due += sendNanos;
    }
    spinner.notePeer(peerAsleep);
    boolean saved = false;
    if (spinner.begin(Long.MAX_VALUE, 0)) {
      spins++;
      boolean inTime = true;
      while (inTime && time < due) {
        time += PAUSE_NANOS;
        inTime = spinner.pause();
      }
      saved = time >= due;
      spinner.end(saved);
      lostNanos += saved ? time - due : time - start;
    }
    savedSleeps += saved ? 1 : 0;
    peerAsleep = !saved;
    time = saved ? time : Math.max(time, due) + sendNanos;
  }

  @Override
  long now() {
    return time;
  }

  @Override
  void giveWay() {
    time += yieldNanos.applyAsLong(time);
  }

  @Override
  synchronized long takeCompilerNanos() {
    long used = (long) (compiling * (double) (time - lastCompilerReading));
    lastCompilerReading = time;
    return used;
  }
}
