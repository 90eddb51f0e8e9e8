package dev.shunt.apps.preloaded;

import dev.shunt.bench.work.Plan;
import dev.shunt.bench.work.Rendezvous;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import py4j.GatewayServer;

/** Python calls a method of one Java object, as PySpark's driver does. */
final class PythonCalls extends ForeignJob {
  @Override
  public void serve(Plan plan) throws IOException {
    GatewayServer gateway = new GatewayServer(new AtomicLong(), 0);
    gateway.start();
    Rendezvous.announce(plan, gateway.getListeningPort());
    Rendezvous.awaitClientExit();
    gateway.shutdown();
  }

  @Override
  public void perform(Plan plan) throws IOException, InterruptedException {
    run(
        List.of(
            "python3",
            unpack(plan, "calls.py").toString(),
            Integer.toString(Rendezvous.serverAddress(plan).getPort()),
            Long.toString(plan.operations())));
  }
}
