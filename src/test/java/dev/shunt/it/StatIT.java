package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.program.Lingering;
import dev.shunt.it.program.Successive;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code shunt stat} and the JMX bean, on live JVMs. */
class StatIT extends Forking {
  @Test
  void aPairOnTheRingShowsTheAgentsOwnCountsUntilItEnds() throws Exception {
    List<Jvm> ends = connect("server", REPORTING, REPORTING);

    JsonObject listed = connections().get("server");
    assertThat(stat()).anyMatch(line -> line.contains("server-peer") && line.endsWith("ring"));
    ends.get(1).kill();
    assertThat(connections()).containsOnlyKeys("server");
    ends.get(0).send("");
    ConnectionReport report = ends.get(0).awaitSuccess().connections().get(0);

    assertThat(report.sentRing()).isPositive();
    assertThat(listed.get("path").getAsString()).isEqualTo("ring");
    assertThat(listed.get("peerProcess").getAsString()).isEqualTo("server-peer");
    assertThat(List.of("sentRing", "sentTcp", "receivedRing", "receivedTcp"))
        .map(field -> listed.get(field).getAsLong())
        .containsExactly(
            report.sentRing(), report.sentTcp(), report.receivedRing(), report.receivedTcp());
    assertThat(ends.get(0).stdout())
        .endsWith(
            "Connections 1",
            "PairedConnections 1",
            "SentRingBytes " + report.sentRing(),
            "SentTcpBytes " + report.sentTcp());
    assertThat(stat()).singleElement().asString().startsWith("No live adapter");
  }

  @Test
  void eachProcessShowsWhatItHasSavedAndSpent() throws Exception {
    List<Jvm> ends = connect("server", REPORTING, REPORTING);
    JsonObject server = agents().get("server");
    // The agent publishes them at its next tick.
    for (int tries = 0; tries < 20 && server.get("savedNanos").getAsLong() == 0; tries++) {
      server = agents().get("server");
    }

    assertThat(server.get("savedNanos").getAsLong()).isPositive();
    assertThat(server.get("spinCpuNanos").getAsLong()).isPositive();
    assertThat(stat())
        .anyMatch(
            line ->
                line.matches("server  pid \\d+  saved about [\\d.]+ s, for [\\d.]+ s of CPU .*"));
    ends.get(0).send("");
    assertThat(ends.get(0).awaitSuccess().stdout())
        .filteredOn(line -> line.matches("(SavedNanos|SpinCpuNanos) [1-9]\\d*"))
        .hasSize(2);
  }

  @Test
  void eachConnectionOnTcpHasItsReasonAndRemedy() throws Exception {
    connect("no-agent", EAGER, "enabled=false");
    connect("not-busy", "pair=busy", "pair=busy");
    connect("no-room", EAGER, EAGER + ",memory=4k");
    connect("pair-never", EAGER, "pair=never");
    connect("not-paying", "pair=always,spin=0us", "pair=always,spin=0us");

    Map<String, JsonObject> connections = connections();
    List<String> text = stat();

    assertThat(connections.get("not-paying").get("cause").getAsString()).isEqualTo("long-waits");
    assertThat(text).anyMatch(line -> line.endsWith("tcp: not-paying (long-waits)"));
    for (String reason : List.of("no-agent", "not-busy", "no-room", "pair-never", "not-paying")) {
      assertThat(connections.get(reason).get("reason").getAsString()).isEqualTo(reason);
      assertThat(connections.get(reason).get("path").getAsString()).isEqualTo("tcp");
      assertThat(text)
          .anyMatch(line -> line.startsWith(reason + ": ") && line.contains("Remedy: "));
    }
  }

  @Test
  void theLogGivesAReasonForAPairThatNeverUsedItsRing() throws Exception {
    Jvm server = connect("server", "pair=always,spin=0us,log=info", "pair=always,spin=0us").get(0);

    server.send("");

    assertThat(server.awaitSuccess().connections())
        .extracting(ConnectionReport::ringBytes, ConnectionReport::reason)
        .containsExactly(tuple(0L, "not-paying"));
  }

  /** The remedy changes one end's options, and nothing else. */
  @ParameterizedTest
  @CsvSource({
    "no-agent, enabled=false, enabled=true, start both with the adapter",
    "no-agent, shm-dir=., enabled=true, with one shm-dir",
    "not-busy, pair=busy, pair=always, pair=always",
    "no-room, memory=4k, memory=16m, raise memory",
    "no-room, 'memory=128k', 'memory=128k,ring=4k', lower ring",
    "pair-never, pair=never, pair=always, remove it"
  })
  void aRemedyPutsTheConnectionOnTheRing(String reason, String cause, String cure, String remedy)
      throws Exception {
    connect("before", EAGER, EAGER + "," + cause);
    connect("after", EAGER, EAGER + "," + cure);

    Map<String, JsonObject> connections = connections();
    assertThat(connections.get("before").get("reason").getAsString()).isEqualTo(reason);
    assertThat(connections.get("before").get("remedy").getAsString()).contains(remedy);
    assertThat(connections.get("after").get("path").getAsString()).isEqualTo("ring");
    assertThat(connections.get("after").get("sentRing").getAsLong()).isPositive();
  }

  @Test
  void anAgentWhoseFileWasDeletedStaysListed() throws Exception {
    connect("server", EAGER, EAGER);
    Map<String, JsonObject> before = connections();

    for (Path file : sandbox.shmFiles()) {
      Files.delete(file);
    }
    Files.delete(sandbox.shmDir().toFile().listFiles()[0].toPath());

    assertThat(connections()).hasSize(2).isEqualTo(before);
  }

  @Test
  void anAgentThatReplacesItsFileKeepsItsConnectionsListed() throws Exception {
    Jvm jvm = sandbox.java(Successive.class).adapter(EAGER).start();
    jvm.awaitLine("first");
    Files.delete(sandbox.shmFiles().get(0));
    jvm.send("");
    jvm.awaitLine("second");

    assertThat(stat()).filteredOn(line -> line.endsWith(" ring")).hasSize(4);
  }

  @Test
  void namesakesAreToldApartByTheirPids() throws Exception {
    Jvm server = sandbox.java(Lingering.class, 0).adapter(EAGER + ",name=svc").start();
    Jvm client =
        sandbox
            .java(Lingering.class, server.awaitLine("port "))
            .adapter(EAGER + ",name=svc")
            .start();
    client.awaitLine("talked");

    assertThat(String.join("\n", stat())).contains("svc/" + server.pid(), "svc/" + client.pid());
    assertThat(connections().get("svc").get("peerPid").getAsLong())
        .isIn(server.pid(), client.pid());
  }

  @Test
  void watchPrintsAgain() throws Exception {
    Jvm watching =
        sandbox.shunt("stat", "--watch").env("SHUNT_SHM_DIR", sandbox.shmDir().toString()).start();
    watching.awaitLine("No live adapter");

    connect("later", EAGER, EAGER);
    assertThat(watching.awaitLine("later-peer")).contains("pid");
  }

  private List<Jvm> connect(String name, String serverOptions, String clientOptions)
      throws Exception {
    Jvm server = sandbox.java(Lingering.class, 0).adapter(serverOptions + ",name=" + name).start();
    Jvm client =
        sandbox
            .java(Lingering.class, server.awaitLine("port "))
            .adapter(clientOptions + ",name=" + name + "-peer")
            .start();
    server.awaitLine("talked");
    client.awaitLine("talked");
    return List.of(server, client);
  }

  private List<String> stat() throws Exception {
    return sandbox.shunt("stat", "--shm-dir", sandbox.shmDir()).run().stdout();
  }

  /** Each agent's one connection, by the agent's name. */
  private Map<String, JsonObject> connections() throws Exception {
    Map<String, JsonObject> byName = agents();
    byName.replaceAll(
        (name, agent) -> agent.getAsJsonArray("connections").get(0).getAsJsonObject());
    return byName;
  }

  private Map<String, JsonObject> agents() throws Exception {
    String json =
        String.join(
            "", sandbox.shunt("stat", "--json", "--shm-dir", sandbox.shmDir()).run().stdout());
    Map<String, JsonObject> byName = new TreeMap<>();
    JsonParser.parseString(json)
        .getAsJsonObject()
        .getAsJsonArray("agents")
        .forEach(
            agent ->
                byName.put(
                    agent.getAsJsonObject().get("name").getAsString(), agent.getAsJsonObject()));
    return byName;
  }
}
