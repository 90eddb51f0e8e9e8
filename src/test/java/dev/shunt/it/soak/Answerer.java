package dev.shunt.it.soak;

import dev.shunt.it.program.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The accepting half of a peer. */
final class Answerer {
  private static final int BACKLOG = 4096;
  private static final long RETRY_NANOS = 10_000_000;

  private final Driver driver;
  private final List<SocketChannel> waiting = new ArrayList<>();
  private boolean holding;
  private int open;

  Answerer(Driver driver) {
    this.driver = driver;
  }

  int listen() throws IOException {
    ServerSocketChannel listener = ServerSocketChannel.open();
    listener.bind(Wire.loopback(0), BACKLOG);
    new Thread(() -> acceptAll(listener), "acceptor").start();
    return listener.socket().getLocalPort();
  }

  /** New connections are accepted but not read, so this end takes no step in pairing. */
  synchronized void hold() {
    holding = true;
  }

  synchronized void admit() {
    holding = false;
    waiting.forEach(this::answer);
    waiting.clear();
  }

  synchronized void awaitOpen(int count) throws InterruptedException {
    while (open != count) {
      wait();
    }
  }

  private void acceptAll(ServerSocketChannel listener) {
    while (true) {
      try {
        accepted(listener.accept());
      } catch (IOException outOfDescriptors) {
        LockSupport.parkNanos(RETRY_NANOS);
      }
    }
  }

  private synchronized void accepted(SocketChannel channel) {
    count(1);
    if (holding) {
      waiting.add(channel);
    } else {
      answer(channel);
    }
  }

  private void answer(SocketChannel channel) {
    PeerMain.sendAtOnce(channel);
    driver
        .run(Dialogue.answering(channel))
        .thenAccept(end -> close(channel, end.orElseThrow()))
        .exceptionally(PeerMain::die);
  }

  private void close(SocketChannel channel, IOException end) {
    PeerMain.noteIfDamaged(end);
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    count(-1);
  }

  private synchronized void count(int change) {
    open += change;
    notifyAll();
  }
}
