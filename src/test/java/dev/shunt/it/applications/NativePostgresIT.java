package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Library;
import dev.shunt.it.harness.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** PostgreSQL under the library. Root starts it as another user, so they pair within a group. */
class NativePostgresIT extends Preloading {
  private static final String OPTIONS =
      PATIENT_WHEN_BUSY + (new UnixSystem().getUid() == 0 ? ",group=nogroup" : "");
  private static final String BALANCES =
      "SELECT count(*), sum(delta), (SELECT md5(string_agg(aid || ':' || abalance, ',' ORDER BY aid)) FROM pgbench_accounts) FROM pgbench_history";
  private static final String SLEEPERS =
      "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";

  private String port;

  @Test
  void givesTheSameResultsAsOnTcp() throws Exception {
    Tool.require("psql");
    Files.setAttribute(sandbox.shmDir(), "unix:mode", 01777);

    assertThat(results(true))
        .isEqualTo(results(false))
        .anyMatch(line -> line.startsWith("1000|"))
        .anyMatch(line -> line.contains("canceling statement due to user request"));
  }

  private List<String> results(boolean preloaded) throws Exception {
    JvmCommand command =
        new Application("databases").java(sandbox, "dev.shunt.apps.databases.Main", "postgres");
    Jvm server = (preloaded ? command.preload(OPTIONS) : command).start();
    port = server.awaitLine("rule ").split(":", -1)[0];
    List<String> launcher = preloaded ? Library.under(sandbox, OPTIONS) : List.of();
    if (preloaded) {
      assertOnRing(request("pgjdbc", port, OPTIONS), "client");
    }

    Jvm bench =
        client(launcher, "pgbench", "-n", "-c", 2, "-j", 2, "-t", 500, "--random-seed=1")
            .awaitSuccess();
    List<String> results = new ArrayList<>(query(BALANCES));
    Jvm cancelled =
        client(
            launcher,
            "psql",
            "-XAt",
            "-f",
            Files.writeString(
                sandbox.workDir().resolve("slow.sql"),
                "SELECT 1;\n".repeat(2000) + "SELECT pg_sleep(600);\n"));
    while (query(SLEEPERS).contains("0")) {
      assertThat(cancelled.isAlive()).as("%s", cancelled).isTrue();
    }
    cancelled.signal("INT");
    results.add("psql ended with " + cancelled.awaitExit());
    cancelled.stderr().stream()
        .filter(line -> !line.startsWith("shunt INFO"))
        .forEach(results::add);
    server.send("");
    server.awaitSuccess();

    if (preloaded) {
      assertOnRing(bench, "pgbench");
      assertOnRing(cancelled, "psql");
      assertOnRing(server, "postgres");
    }
    return results;
  }

  private List<String> query(String sql) throws Exception {
    return client(List.of(), "psql", "-XAtc", sql).awaitSuccess().stdout();
  }

  private Jvm client(List<String> launcher, Object... words) throws IOException {
    return sandbox.program(
        launcher, List.of(words), "-h", "127.0.0.1", "-p", port, "-U", "postgres", "postgres");
  }
}
