package dev.shunt.apps.spark;

import dev.shunt.bench.work.ChildJvm;
import dev.shunt.bench.work.Conversation;
import dev.shunt.bench.work.Measurement;
import dev.shunt.bench.work.Meter;
import dev.shunt.bench.work.Plan;
import dev.shunt.bench.work.Rendezvous;
import java.io.IOException;
import java.util.List;

/** The benchmark: the time of one {@link Shuffle}. */
final class JobTime implements Conversation {
  @Override
  public void serve(Plan plan) throws IOException {
    Rendezvous.announce(plan, 0);
    Rendezvous.awaitClientExit();
  }

  @Override
  public Measurement measure(Plan plan) throws IOException {
    // Spark sets its executors' heap itself, and refuses the flag.
    List<String> flags =
        ChildJvm.flags(plan).stream().filter(flag -> !flag.startsWith("-Xm")).toList();
    try (Cluster cluster = new Cluster(plan.directory(), flags)) {
      // The first job waits for the executors to start.
      cluster.runJob();
      Meter meter = new Meter(plan, 1);
      do {
        cluster.runJob();
      } while (meter.lap());
      return meter.measurement();
    }
  }
}
