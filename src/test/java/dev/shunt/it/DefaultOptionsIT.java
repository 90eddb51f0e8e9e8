package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.shm.status.AgentStatus;
import dev.shunt.core.shm.status.StatusReader;
import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.program.Chatter;
import dev.shunt.it.program.KeepAlive;
import java.io.IOException;
import java.util.List;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The adapter as it ships, with no option but the sandbox's folder. The tests wait for bytes and
 * not for a time, so a busy machine only slows them.
 */
@Timeout(180)
class DefaultOptionsIT extends Forking {
  private static final long ENOUGH_BYTES = 2_000L * Chatter.MESSAGE;

  private List<Jvm> ends;
  private int connections;

  @ParameterizedTest
  @CsvSource({"BLOCKING,1", "TIMED_SOCKET,1", "SELECTOR,1", "STREAM,1", "BLOCKING,8", "SELECTOR,8"})
  void everyConnectionReachesTheRing(Chatter.Style style, int count) throws Exception {
    start(style, count);

    awaitMore(AgentStatus.Link::ringBytes);
  }

  @ParameterizedTest
  @EnumSource(names = {"BLOCKING", "TIMED_SOCKET", "SELECTOR"})
  void aCrowdSendsItToTcpAndItComesBackWithEveryByte(Chatter.Style style) throws Exception {
    start(style, 1);
    awaitMore(AgentStatus.Link::ringBytes);

    ends.get(1).send("");
    awaitMore(link -> link.tcpBytes() / 10);
    ends.get(1).send("");

    awaitMore(link -> link.ringBytes() / 10);
  }

  private void start(Chatter.Style style, int count) throws Exception {
    connections = count;
    Jvm server = sandbox.java(Chatter.class, style, count, 0).adapter("").start();
    String port = server.awaitLine("port ");
    ends = List.of(server, sandbox.java(Chatter.class, style, count, port).adapter("").start());
  }

  /** Waits until the count has risen by {@link #ENOUGH_BYTES} at both ends of each connection. */
  private void awaitMore(ToLongFunction<AgentStatus.Link> count) throws Exception {
    long before = links().stream().mapToLong(count).max().orElse(0);
    while (links().stream().filter(link -> count.applyAsLong(link) > before + ENOUGH_BYTES).count()
        < 2L * connections) {
      Thread.sleep(20);
    }
  }

  private List<AgentStatus.Link> links() throws IOException {
    assertThat(ends).allMatch(end -> end.isAlive() && end.stderr().isEmpty(), "at work");
    return StatusReader.readAll(sandbox.shmDir().toString(), null).stream()
        .flatMap(agent -> agent.connections().stream())
        .toList();
  }

  @Test
  void connectionsThatEndJustAfterGettingBusyPassTheirMemoryOn() throws Exception {
    String options = "log=debug,backoff=false,spin=60s,contact=60s";
    Jvm server = sandbox.java(KeepAlive.class, 0).adapter(options).start();
    Jvm client = sandbox.java(KeepAlive.class, server.awaitLine("port ")).adapter(options).run();

    assertThat(server.awaitSuccess().connections()).hasSize(KeepAlive.CONNECTIONS);
    assertThat(client.stderr()).anyMatch(line -> line.endsWith("offered a spare"));
    assertThat(client.connections().stream().mapToLong(ConnectionReport::sentRing).sum())
        .isGreaterThan(
            client.connections().stream().mapToLong(ConnectionReport::sent).sum() * 4 / 5);
  }
}
