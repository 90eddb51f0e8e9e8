package dev.shunt.bench.work;

import dev.shunt.examples.mpi.Collectives;
import dev.shunt.examples.mpi.Communicator;
import dev.shunt.examples.mpi.Job;
import dev.shunt.examples.programs.PingPong;
import dev.shunt.examples.programs.Strip;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The main class of a measured rank: {@code rank-N}, the number of ranks, then a {@link Plan}'s
 * arguments.
 */
public final class Rank {
  public static final String ROLE_PREFIX = "rank-";

  /** The grid decays, and in the end its check would pass whatever the halos held. */
  private static final int CHECKS_PER_SOLVE = 20;

  private Rank() {}

  public static void main(String[] arguments) throws Exception {
    Plan plan = Plan.fromArguments(arguments).get(0);
    int rank = Integer.parseInt(arguments[0].substring(ROLE_PREFIX.length()));
    Job job =
        new Job(
            rank,
            Integer.parseInt(arguments[1]),
            plan.directory().resolve("job"),
            List.of(InetAddress.getLoopbackAddress()),
            false);
    try (Communicator world = Communicator.join(job)) {
      if (plan.isWholeJob()) {
        AtomicLong sweeps = new AtomicLong();
        solve(world, plan.size(), () -> sweeps.incrementAndGet() < plan.operations());
      } else {
        measure(world, plan);
      }
      world.finish();
    }
  }

  private static void measure(Communicator world, Plan plan) throws IOException {
    List<Long> pids = pidsOf(world);
    boolean pingPong = plan.workload().equals("pingpong");
    if (world.rank() == 0) {
      Meter meter = new Meter(plan, 1, pids);
      if (pingPong) {
        ping(world, plan.size(), meter);
      } else {
        solve(world, plan.size(), meter::lap);
      }
      meter.measurement().save(plan);
    } else if (pingPong) {
      PingPong.echo(world, 0, plan.size());
    } else {
      solve(world, plan.size(), () -> true);
    }
  }

  private static List<Long> pidsOf(Communicator world) throws IOException {
    double[] pids = new double[world.size()];
    pids[world.rank()] = (double) ProcessHandle.current().pid();
    Collectives.allReduce(world, pids, Double::sum);
    return Arrays.stream(pids).mapToObj(pid -> (long) pid).toList();
  }

  private static void ping(Communicator world, int size, Meter meter) throws IOException {
    ByteBuffer message = ByteBuffer.allocateDirect(size);
    ByteBuffer reply = ByteBuffer.allocateDirect(size);
    long number = 0;
    do {
      PingPong.roundTrip(world, 1, number++, message, reply);
    } while (meter.lap());
    PingPong.stop(world, 1);
  }

  private interface Lap {
    boolean wantsAnother() throws IOException;
  }

  /** A lap is a sweep. Rank 0 says after each check whether to go on. */
  private static void solve(Communicator world, int size, Lap lap) throws IOException {
    Strip strip = new Strip(world, size);
    ByteBuffer verdict = ByteBuffer.allocate(1);
    boolean more = true;
    for (long checks = 1; more; checks++) {
      for (int sweep = 0; sweep < Strip.SWEEPS_PER_CHECK; sweep++) {
        strip.step();
        more = more && lap.wantsAnother();
      }
      strip.check();
      Collectives.broadcast(world, 0, verdict.clear().put(0, (byte) (more ? 1 : 0)));
      more = verdict.get(0) == 1;
      if (checks % CHECKS_PER_SOLVE == 0) {
        strip.restart();
      }
    }
  }
}
