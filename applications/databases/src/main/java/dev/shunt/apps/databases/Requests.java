package dev.shunt.apps.databases;

import dev.shunt.bench.work.Plan;
import dev.shunt.bench.work.Rendezvous;
import dev.shunt.bench.work.Service;
import dev.shunt.bench.work.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The workloads, each of which is named after its client: a library, or the server's own benchmark.
 */
final class Requests implements Service {
  private static final String LONE_SERVER = "-alone";

  @Override
  public void serve(Plan plan) throws IOException, InterruptedException {
    try (Database database =
        Database.start(clientOf(plan).startsWith("pg") ? "postgres" : "redis")) {
      Rendezvous.announce(plan, database.port, database.socket);
      Rendezvous.awaitClientExit();
    }
  }

  @Override
  public Client connect(Plan plan) throws IOException {
    Clients.Client client =
        Clients.connect(clientOf(plan), Rendezvous.serverAddress(plan).getPort());
    return new Client() {
      @Override
      public void request() throws Exception {
        client.request().make();
      }

      @Override
      public void close() throws Exception {
        client.closer().close();
      }
    };
  }

  @Override
  public void perform(Plan plan) throws Exception {
    String[] rule = Rendezvous.redirectRule(plan.directory()).orElseThrow().split(":", 2);
    boolean unix = plan.transport() == Transport.UDS;
    String count = Long.toString(plan.operations());
    switch (clientOf(plan)) {
      // pgJDBC too prepares a statement that is repeated.
      case "pgbench" ->
          Database.run(
              List.of(
                  Database.postgresProgram("pgbench"),
                  "-n",
                  "-S",
                  "-M",
                  "prepared",
                  "-t",
                  count,
                  "-U",
                  Database.USER,
                  "-p",
                  rule[0],
                  "-h",
                  unix ? String.valueOf(Path.of(rule[1]).getParent()) : Database.HOST,
                  Database.NAME));
      case "redis-benchmark" -> {
        List<String> command =
            new ArrayList<>(List.of("redis-benchmark", "-q", "-c", "1", "-t", "get", "-n", count));
        if (plan.workload().endsWith(LONE_SERVER)) {
          command.addAll(0, List.of("env", "-u", "LD_PRELOAD"));
        }
        command.addAll(unix ? List.of("-s", rule[1]) : List.of("-h", Database.HOST, "-p", rule[0]));
        Database.run(command);
      }
      default -> Service.super.perform(plan);
    }
  }

  private static String clientOf(Plan plan) {
    return plan.workload().replaceAll("^job-|-[0-9]+$|" + LONE_SERVER, "");
  }
}
