package dev.shunt.bench.work;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** One round trip a millisecond, with the client asleep in between. */
final class PacedEcho extends Echo {
  private static final long PERIOD_NANOS = 1_000_000;

  /** Reaches the JIT's thresholds sooner, and still leaves waits that outlast the default spin. */
  private static final long EARLY_PERIOD_NANOS = 250_000;

  @Override
  public Measurement measure(Plan plan) throws IOException {
    Duration late = plan.warmup().dividedBy(4);
    try (Pipe pipe = plan.transport().connect(plan)) {
      pace(pipe, plan.lasting(plan.warmup().minus(late), Duration.ZERO), EARLY_PERIOD_NANOS);
      Measurement measurement = pace(pipe, plan.lasting(late, plan.duration()), PERIOD_NANOS);
      pipe.finish();
      return measurement;
    }
  }

  private static Measurement pace(Pipe pipe, Plan plan, long period) throws IOException {
    Caller caller = new Caller(plan.size());
    Meter meter = new Meter(plan, 1);
    long due = System.nanoTime();
    do {
      // After a delay it carries on at the same pace, since catching up would be a burst.
      long now = System.nanoTime();
      due += period;
      due = due - now > 0 ? due : now + period;
      LockSupport.parkNanos(due - now);
      meter.restartLap();
      caller.roundTrip(pipe);
    } while (meter.lap());
    return meter.measurement();
  }
}
