package dev.shunt.bench.work;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/**
 * Keeps a connection busy through the warm-up, then leaves the server in a blocking read and the
 * client in a selector. An operation is one second of that; the JVMs' own housekeeping counts too.
 */
final class IdleConnection extends Echo {
  /** Lets the JIT work off its queue. */
  private static final Duration SETTLE = Duration.ofMillis(500);

  @Override
  public Measurement measure(Plan plan) throws IOException {
    try (SocketChannel channel = Rendezvous.connect(plan);
        Selector selector = Selector.open()) {
      roundTrips(new ChannelPipe(channel, plan), plan.lasting(plan.warmup(), Duration.ZERO));
      channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      CpuClock cpu = new CpuClock(Rendezvous.bothPids(plan));
      idle(selector, SETTLE);
      cpu.restart();
      long start = System.nanoTime();
      idle(selector, plan.duration());
      double seconds = (System.nanoTime() - start) / 1e9;
      return new Measurement(0, 0, 0, 0, 0, 0, cpu.elapsedNanos() / seconds, 0);
    }
  }

  private static void idle(Selector selector, Duration duration) throws IOException {
    if (selector.select(duration.toMillis()) > 0) {
      throw new IOException("an idle connection became readable");
    }
  }
}
