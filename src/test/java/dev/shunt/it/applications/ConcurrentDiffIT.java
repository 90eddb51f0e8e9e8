package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jvm;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two runs of a client whose threads race are equal, and one changed value is found. */
class ConcurrentDiffIT extends Serving {
  private static final int NONE = -1;

  @AutoClose static final Neighbourhood SERVERS = new Neighbourhood();

  @ParameterizedTest
  @CsvSource({
    "grpc, 1, shop.Stock/Count",
    "grpcs, 4, shop.Stock/Count",
    "redis, 4, SET key:",
    "postgres, 4, SELECT 2 *"
  })
  void aClient(String client, int threads, String request) throws Exception {
    compare(client, SERVERS.port(client), threads, request);
  }

  @Test
  void aPoolOfMySql() throws Exception {
    int port = freePort();
    MySql.start(sandbox, port, "");
    compare("mysql", "" + port, 4, "SELECT 2 *");
  }

  private void compare(String client, String port, int threads, String request) throws Exception {
    List<Jvm> runs = new ArrayList<>();
    for (String trace : List.of("one", "two", "changed")) {
      runs.add(
          SERVERS
              .java(sandbox, "Workload", client, port, threads, trace.equals("changed") ? 77 : NONE)
              .dummy("plaintext=true,trace=" + trace)
              .start());
    }
    for (Jvm run : runs) {
      run.awaitSuccess();
    }

    sandbox.shunt("diff", "one", "two").run();
    Jvm diff = sandbox.shunt("diff", "one", "changed").start();
    assertThat(diff.awaitExit()).as("%s", diff).isEqualTo(1);
    assertThat(String.join("\n", diff.stdout()))
        .contains("item 77", "itam 77", ", in \"" + request)
        .containsPattern("different: [12] difference");
    assertThat(sandbox.shunt("show", "--summary", "one").run().stdout())
        .anyMatch(line -> line.matches(" +400 .*") && line.contains(request.replace("2", "?")));
  }
}
