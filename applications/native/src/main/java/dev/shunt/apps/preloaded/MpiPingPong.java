package dev.shunt.apps.preloaded;

import dev.shunt.bench.work.Plan;
import dev.shunt.bench.work.Rendezvous;
import dev.shunt.bench.work.Transport;
import java.io.IOException;
import java.util.List;

/** The server only compiles the program, and the client launches both ranks. */
final class MpiPingPong extends ForeignJob {
  /** The launcher listens on every interface, so it gets a namespace that has only loopback. */
  private static final String LAUNCH =
      "ip link set lo up && exec mpiexec.openmpi --allow-run-as-root --oversubscribe --bind-to none --mca plm isolated"
          + " --mca oob_tcp_if_include lo --mca btl_tcp_if_include lo --mca pml ob1 --mca btl \"self,$1\" -n 2 \"$2\" \"$3\"";

  @Override
  public void serve(Plan plan) throws IOException, InterruptedException {
    run(
        List.of(
            "mpicc.openmpi", "-O2", "-o", program(plan), unpack(plan, "pingpong.c").toString()));
    Rendezvous.announce(plan, 0);
    Rendezvous.awaitClientExit();
  }

  @Override
  public void perform(Plan plan) throws IOException, InterruptedException {
    String transport = plan.transport() == Transport.OWN_SHM ? "vader" : "tcp";
    run(
        List.of(
            "unshare",
            "--map-current-user",
            "--keep-caps",
            "--net",
            "sh",
            "-c",
            LAUNCH,
            "sh",
            transport,
            program(plan),
            Long.toString(plan.operations())));
  }

  private static String program(Plan plan) {
    return plan.directory().resolve("pingpong").toString();
  }
}
