package dev.shunt.core.shm.pairing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.TcpSocket;
import dev.shunt.core.shm.Connection;
import dev.shunt.core.shm.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Two connections, of which the first's client and the second's server have mirrored endpoints.
 * Their other ends are renumbered, as NAT does it.
 */
class LookAlikeTest {
  @TempDir Path shmDir;
  private Wire wire;
  private TcpSocket[] first;
  private TcpSocket[] second;

  @BeforeEach
  void start() {
    wire = new Wire(shmDir, "");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theyStayApartThoughTheySayTheSameThingsInStep(boolean withSpare) throws IOException {
    if (withSpare) {
      for (TcpSocket end : wire.connectAndPair()) {
        wire.layer.close(end);
      }
    }
    connect();

    for (int round = 0; round < 50; round++) {
      exchange("ping", "ping", "pong", "pong");
    }

    assertApart();
  }

  @Test
  void equalStampsAreNotEnoughIfTheRequestsDiffer() throws IOException {
    connectWithEqualStamps();
    for (int round = 0; round < 50; round++) {
      exchange("alice", "bobby", "fine", "fine");
    }
    assertApart();
  }

  @Test
  void equalStampsAreNotEnoughIfOnlyTheAnswersDiffer() throws IOException {
    connectWithEqualStamps();
    for (int round = 0; round < 50; round++) {
      exchange("who?", "who?", "A", "B");
    }
    assertApart();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void equalStampsAndBytesAreNotEnoughIfOneConnectionIsAhead(boolean firstLeads)
      throws IOException {
    connectWithEqualStamps();
    TcpSocket[] leader = firstLeads ? first : second;
    say(leader[0], leader[1], "ping");
    say(leader[1], leader[0], "pong");
    for (int round = 0; round < 50; round++) {
      exchange("ping", "ping", "pong", "pong");
    }
    assertApart();
  }

  @Test
  void twoSocketsOfOnePortNeverPairOnOneStamp() throws IOException {
    Set<Integer> stamps = new HashSet<>();
    TcpSocket[] ends;
    do {
      ends = wire.connect();
    } while (stamps.add(wire.kernel.timeToLive(ends[0])));

    wire.advance(ends[0], ends[1], ends[0], ends[1]);

    assertThat(wire.reason(ends[0])).isEqualTo(TcpReason.AMBIGUOUS_ADDRESS);
    assertThat(stamps).hasSize(173).doesNotContain(64, 127, 128, 254, 255);
  }

  @Test
  void aProxyThatChangesNoByteIsNotBypassed() throws IOException {
    wire.kernel.route = stamp -> 64;
    TcpSocket[] ends = wire.connect();

    for (int round = 0; round < 50; round++) {
      say(ends[0], ends[1], "ping");
      say(ends[1], ends[0], "pong");
    }

    assertThat(ends).allMatch(end -> wire.reason(end) == TcpReason.AMBIGUOUS_ADDRESS);
  }

  @Test
  void aTimeToLiveThatTheApplicationHasSetStays() {
    TcpSocket client = wire.host.socket(1000, 2000);
    wire.kernel.join(client, wire.host.socket(2000, 1000));
    wire.kernel.setTimeToLive(client, 255);
    wire.layer.opened(client);

    Connection.of(client).pairing.dialling();

    assertThat(wire.kernel.timeToLive(client)).isEqualTo(255);
  }

  @Test
  void aSampleOfAWriteThatFellShortDoesNotBindTheNextWrite() throws IOException {
    wire = new Wire(shmDir, "", wire.memory, 4);
    TcpSocket[] ends = wire.connect();
    wire.advance(ends[0], ends[1], ends[0], ends[1]);
    wire.read(ends[1]);

    assertThat(wire.router.write(ends[0], wire.memory.reserve(10), 10)).isEqualTo(4);
    assertThat(wire.read(ends[1])).hasSize(4);
    wire.write(ends[0], "else");
    assertThat(wire.read(ends[1])).isEqualTo("else");

    wire.invite(ends[1]);
  }

  private void connect() {
    first = wire.connect(1000, 7001);
    second = wire.connect(7002, 1000);
  }

  /** As two client processes may have them by chance. */
  private void connectWithEqualStamps() {
    connect();
    wire.kernel.route = stamp -> wire.kernel.timeToLive(first[0]);
  }

  private void exchange(String one, String other, String toOne, String toOther) throws IOException {
    listen(first[1], second[1]);
    assertThat(wire.write(first[0], one) + wire.write(second[0], other)).isZero();
    assertThat(wire.read(first[1]) + wire.read(second[1])).isEqualTo(one + other);
    listen(first[0], second[0]);
    assertThat(wire.write(second[1], toOther) + wire.write(first[1], toOne)).isZero();
    assertThat(wire.read(first[0]) + wire.read(second[0])).isEqualTo(toOne + toOther);
  }

  private void say(TcpSocket writer, TcpSocket reader, String text) throws IOException {
    listen(reader);
    assertThat(wire.write(writer, text)).as("bytes on the ring").isZero();
    assertThat(wire.read(reader)).isEqualTo(text);
  }

  private void listen(TcpSocket... readers) throws IOException {
    for (TcpSocket reader : readers) {
      assertThat(wire.read(reader)).isEqualTo("-2");
      Connection.of(reader).door.invite();
    }
  }

  private void assertApart() {
    assertThat(wire.reason(first[0])).isEqualTo(TcpReason.AMBIGUOUS_ADDRESS);
    assertThat(wire.reason(second[1])).isEqualTo(TcpReason.AMBIGUOUS_ADDRESS);
  }
}
