package dev.shunt.it.hardship;

import dev.shunt.it.program.Wire;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One connection that meets one hardship, and the log of what its ends see. */
final class Trial {
  /** The bytes that have gone each way before a hardship begins. */
  static final int WARM = Wire.WARM_UP_ROUNDS * Wire.MESSAGE;

  /** For what must come, and for what must not. */
  private static final Duration AT_LENGTH = Duration.ofSeconds(30);

  private static final Duration A_WHILE = Duration.ofMillis(500);

  interface Step {
    void run() throws Exception;
  }

  final boolean real;
  final Client client;
  final List<String> log = new ArrayList<>();
  final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  Socket peer;

  private final Inbox peersInbox = new Inbox();
  private long clientSent;
  private long peerSent;

  Trial(String api, boolean real) throws IOException {
    this.real = real;
    this.client = Client.of(api);
  }

  int port() {
    return listener.getLocalPort();
  }

  void connect() throws Exception {
    client.connect(Wire.loopback(port()));
    peer = listener.accept();
    peer.setTcpNoDelay(true);
  }

  void warmUp() throws Exception {
    Client.THREADS.execute(() -> peersInbox.fillFrom(Inbox.Source.of(peer)));
    for (int round = 0; round < Wire.WARM_UP_ROUNDS; round++) {
      client.write(next(Wire.MESSAGE));
      peersInbox.await(Wire.MESSAGE, AT_LENGTH);
      peerSends(Wire.MESSAGE);
      client.inbox.await(Wire.MESSAGE, AT_LENGTH);
    }
  }

  byte[] next(int length) {
    clientSent += length;
    return Inbox.stream(clientSent - length, length);
  }

  void peerSends(int length) throws IOException {
    peerSent += length;
    peer.getOutputStream().write(Inbox.stream(peerSent - length, length));
  }

  void peerResets() throws IOException {
    peer.setSoLinger(true, 0);
    peer.close();
  }

  Future<?> begin(Step step) {
    return Client.THREADS.submit(
        () -> {
          step.run();
          return null;
        });
  }

  Future<?> beginWrite(int length) {
    byte[] bytes = next(length);
    return begin(() -> client.write(bytes));
  }

  void finish(Future<?> call) {
    log.add(outcome(call, AT_LENGTH));
  }

  void watch(Future<?> call) {
    log.add(outcome(call, A_WHILE));
  }

  void clientGets(long bytes) throws InterruptedException {
    log.add("got " + client.inbox.await(bytes, AT_LENGTH));
  }

  void peerGets(long bytes) throws InterruptedException {
    log.add("peer got " + peersInbox.await(bytes, AT_LENGTH));
  }

  void watchClient() throws InterruptedException {
    log.add("got " + client.inbox.await(Long.MAX_VALUE, A_WHILE));
  }

  void watchPeer() throws InterruptedException {
    log.add("peer got " + peersInbox.await(Long.MAX_VALUE, A_WHILE));
  }

  private static String outcome(Future<?> call, Duration limit) {
    try {
      call.get(limit.toMillis(), TimeUnit.MILLISECONDS);
      return "returned";
    } catch (TimeoutException blocked) {
      return "blocked";
    } catch (ExecutionException | InterruptedException failure) {
      return Inbox.describe(failure);
    }
  }
}
