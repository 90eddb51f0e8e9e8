package dev.shunt.it.applications;

import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Sandbox;
import dev.shunt.it.harness.Tool;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** The servers that a class of tests shares. None is traced. */
final class Neighbourhood implements AutoCloseable {
  private final Sandbox sandbox = new Sandbox();
  private final Map<String, Jvm> databases = new HashMap<>();
  private Jvm peers;

  /**
   * Of {@code postgres}, {@code redis}, or one that {@code Peers} prints. It starts at its first
   * use.
   */
  String port(String server) throws Exception {
    if (server.equals("postgres") || server.equals("redis")) {
      Tool.require(server.equals("redis") ? "redis-server" : "psql");
      if (!databases.containsKey(server)) {
        databases.put(
            server,
            new Application("databases")
                .java(sandbox, "dev.shunt.apps.databases.Main", server)
                .start());
      }
      return databases.get(server).awaitLine("rule ").split(":", -1)[0];
    }
    if (peers == null) {
      peers = java(sandbox, "Peers", sandbox.keyStore(), Sandbox.KEY_STORE_PASSWORD).start();
    }
    return peers.awaitLine(server + " ");
  }

  /** A program of the module {@code incidents}, which trusts these servers. */
  JvmCommand java(Sandbox own, String main, Object... arguments) throws Exception {
    return new Application("incidents")
        .java(own, "dev.shunt.apps.incidents." + main, arguments)
        .flags("-XX:TieredStopAtLevel=1")
        .trusting(sandbox.keyStore());
  }

  @Override
  public void close() throws IOException, InterruptedException {
    for (Jvm database : databases.values()) {
      database.send("");
      database.awaitSuccess();
    }
    sandbox.close();
  }
}
