package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Tool;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * PostgreSQL and Redis, reached through their Unix sockets by clients that know only their ports.
 */
class DatabasesIT extends Serving {
  @ParameterizedTest
  @CsvSource({
    "postgres, psql, pgjdbc",
    "redis, redis-server, jedis",
    "redis, redis-server, lettuce"
  })
  void statGivesTheRuleAndTheRuleWorks(String kind, String program, String library)
      throws Exception {
    Tool.require(program);
    Jvm server = main(kind).start();
    String rule = server.awaitLine("rule ");
    String port = rule.substring(0, rule.indexOf(':'));

    Jvm overTcp = answered(main(library, port).adapter("pair=always"));
    assertThat(stat()).anyMatch(line -> line.contains("redirect=" + rule + " "));
    assertThat(fieldOfConnections("redirect")).contains(rule);
    finish(overTcp);

    Jvm quiet = answered(main(library, port).adapter(""));
    assertThat(fieldOfConnections("remedy"))
        .as("of idle connections too")
        .allMatch(remedy -> remedy.contains("redirect=" + rule));
    finish(quiet);

    Jvm redirected = answered(main(library, port).adapter("log=info,redirect=" + rule));
    assertThat(fieldOfConnections("path")).containsOnly("unix");
    assertThat(finish(redirected).connections())
        .extracting(ConnectionReport::reason)
        .containsOnly("redirected");
    assertThat(redirected.stderr()).allMatch(line -> line.startsWith("shunt INFO"));

    Jvm shaken =
        finish(answered(main(library, port).dummy("trace=t,faults=legal,redirect=" + rule)));
    assertThat(shaken.stderr()).isEmpty();
    assertThat(sandbox.shunt("show", "t").run().stdout())
        .anyMatch(line -> line.contains("redirected to "));
    finish(server);
  }

  private JvmCommand main(Object... arguments) {
    return new Application("databases")
        .java(sandbox, "dev.shunt.apps.databases.Main", arguments)
        .flags("-XX:TieredStopAtLevel=1");
  }

  private static Jvm answered(JvmCommand client) throws Exception {
    Jvm jvm = client.start();
    jvm.awaitLine("answered ");
    return jvm;
  }

  private static Jvm finish(Jvm jvm) throws Exception {
    jvm.send("");
    return jvm.awaitSuccess();
  }

  private List<String> stat() throws Exception {
    return sandbox.shunt("stat", "--shm-dir", sandbox.shmDir()).run().stdout();
  }

  private List<String> fieldOfConnections(String field) throws Exception {
    String json =
        String.join(
            "", sandbox.shunt("stat", "--json", "--shm-dir", sandbox.shmDir()).run().stdout());
    JsonElement agent =
        JsonParser.parseString(json).getAsJsonObject().getAsJsonArray("agents").get(0);
    return agent.getAsJsonObject().getAsJsonArray("connections").asList().stream()
        .map(connection -> connection.getAsJsonObject().get(field))
        .filter(JsonElement::isJsonPrimitive)
        .map(JsonElement::getAsString)
        .toList();
  }
}
