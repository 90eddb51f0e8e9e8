package dev.shunt.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** A test's handle on a {@link PeerMain}. A command that hangs fails with a thread dump. */
final class Peer {
  /** Enough for both ends to take every step of pairing. */
  static final int ROUNDS_TO_PAIR = 4;

  final Jvm jvm;

  private int commands;
  private int port;

  Peer(Jvm jvm) {
    this.jvm = jvm;
  }

  /** Listens on first use. */
  int port() throws InterruptedException {
    if (port == 0) {
      port = (int) number("listen");
    }
    return port;
  }

  /** Sends a command without waiting for it. */
  void begin(String command, int... values) {
    commands++;
    try {
      jvm.send(
          Arrays.stream(values)
              .mapToObj(value -> " " + value)
              .collect(Collectors.joining("", command, "")));
    } catch (IOException dead) {
      throw new AssertionError("The JVM has died: " + jvm, dead);
    }
  }

  /** Waits for the reply to the last command. */
  String reply() throws InterruptedException {
    return jvm.awaitLine("reply " + commands + " ");
  }

  String ask(String command, int... values) throws InterruptedException {
    begin(command, values);
    return reply();
  }

  long number(String command) throws InterruptedException {
    return Long.parseLong(ask(command));
  }

  /** Opens connections that stay until {@link #hangUpOn}, and returns their local ports. */
  List<Integer> dial(Peer server, int count, int maxSize) throws InterruptedException {
    return ports(ask("dial", server.port(), count, maxSize));
  }

  /** Requires every dialled connection to carry so many more round trips. */
  void talk(int rounds) throws InterruptedException {
    assertThat(ports(ask("talk", rounds))).as("broken connections of %s", jvm).isEmpty();
  }

  void hangUpOn(Peer server) throws InterruptedException {
    ask("hang-up");
    server.ask("await-open", 0);
  }

  void startLane(Peer server, int connections, int rounds, int maxSize)
      throws InterruptedException {
    ask("start-lane", server.port(), connections, rounds, maxSize);
  }

  void awaitUnbrokenLanes() throws InterruptedException {
    assertThat(number("await-lanes")).as("broken lanes of %s", jvm).isZero();
  }

  /** Requires a clean exit, and returns the agent's report of each connection. */
  List<ConnectionReport> exit() throws InterruptedException {
    begin("exit");
    jvm.awaitSuccess();
    assertThat(jvm.stderr()).filteredOn(line -> !line.startsWith("shunt ")).isEmpty();
    return jvm.connections();
  }

  boolean foundDamage() {
    return jvm.stdout().contains(PeerMain.DAMAGED);
  }

  static List<Integer> ports(String reply) {
    return Arrays.stream(reply.split("\\D+"))
        .filter(digits -> !digits.isEmpty())
        .map(Integer::valueOf)
        .toList();
  }
}
