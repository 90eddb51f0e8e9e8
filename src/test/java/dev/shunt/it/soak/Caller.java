package dev.shunt.it.soak;

import dev.shunt.it.program.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** The connecting half of a peer. */
final class Caller {
  private final Driver driver;
  private final SplittableRandom random;
  private final List<Dialogue> held = new ArrayList<>();
  private final List<Thread> lanes = new ArrayList<>();
  private final AtomicInteger brokenLanes = new AtomicInteger();

  Caller(Driver driver, long seed) {
    this.driver = driver;
    this.random = new SplittableRandom(seed);
  }

  /** Opens connections and keeps them, without a byte. Returns their local ports. */
  List<Integer> dial(int port, int count, int maxSize) throws IOException {
    List<Integer> ports = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      SocketChannel channel = SocketChannel.open(Wire.loopback(port));
      PeerMain.sendAtOnce(channel);
      held.add(Dialogue.calling(channel, random.nextLong(), maxSize));
      ports.add(channel.socket().getLocalPort());
    }
    return ports;
  }

  /** Talks on all held connections at once. Closes those that fail, and returns their ports. */
  List<Integer> talk(int rounds) throws IOException {
    List<Dialogue> talking = List.copyOf(held);
    List<CompletableFuture<Optional<IOException>>> outcomes = new ArrayList<>();
    for (Dialogue dialogue : talking) {
      outcomes.add(driver.run(dialogue.plan(rounds)));
    }
    List<Integer> broken = new ArrayList<>();
    for (int i = 0; i < talking.size(); i++) {
      Dialogue dialogue = talking.get(i);
      if (failed(outcomes.get(i))) {
        broken.add(dialogue.channel.socket().getLocalPort());
        held.remove(dialogue);
        dialogue.channel.close();
      }
    }
    return broken;
  }

  /** Talks until the held connections have carried so many bytes. */
  void carry(long bytes) throws IOException {
    while (held.stream().mapToLong(Dialogue::bytes).sum() < bytes) {
      if (!talk(10).isEmpty()) {
        throw new IOException("a connection broke");
      }
    }
  }

  void hangUp() throws IOException {
    for (Dialogue dialogue : held) {
      dialogue.channel.close();
    }
    held.clear();
  }

  /**
   * Starts a lane: a thread that opens, uses and resets one connection after another, all between
   * the same two ports. It stops at the first failure.
   */
  void startLane(int port, int connections, int rounds, int maxSize) {
    SplittableRandom keys = random.split();
    Thread lane =
        new Thread(() -> runLane(Wire.loopback(port), connections, rounds, maxSize, keys));
    lanes.add(lane);
    lane.start();
  }

  int brokenLanes() {
    return brokenLanes.get();
  }

  /** Waits for every lane to stop, and returns how many failed. */
  int awaitLanes() throws InterruptedException {
    for (Thread lane : lanes) {
      lane.join();
    }
    lanes.clear();
    return brokenLanes.getAndSet(0);
  }

  private void runLane(
      SocketAddress peer, int connections, int rounds, int maxSize, SplittableRandom keys) {
    // Keeps the port from other processes between connections.
    try (SocketChannel reservation = boundTo(Wire.loopback(0))) {
      for (int i = 0; i < connections; i++) {
        try (SocketChannel channel = boundTo(reservation.getLocalAddress())) {
          // A reset leaves no TIME_WAIT, so the endpoints are free at once.
          channel.setOption(StandardSocketOptions.SO_LINGER, 0);
          PeerMain.sendAtOnce(channel);
          Dialogue dialogue = Dialogue.calling(channel, keys.nextLong(), maxSize).plan(rounds);
          if (!connects(channel, peer) || failed(driver.run(dialogue))) {
            brokenLanes.incrementAndGet();
            return;
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean connects(SocketChannel channel, SocketAddress peer) throws IOException {
    try {
      return channel.connect(peer);
    } catch (SocketException refusedOrReset) {
      System.out.println("broken by " + refusedOrReset);
      return false;
    }
  }

  private static boolean failed(CompletableFuture<Optional<IOException>> outcome) {
    Optional<IOException> end = outcome.join();
    if (end.isPresent()) {
      System.out.println("broken by " + end.get());
      PeerMain.noteIfDamaged(end.get());
    }
    return end.isPresent();
  }

  private static SocketChannel boundTo(SocketAddress local) throws IOException {
    return SocketChannel.open().setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(local);
  }
}
