package dev.shunt.it.hardship;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** The end that meets a hardship, through one API. It reads all the time, as an event loop does. */
abstract class Client {
  /** Far more than any correct loop wakes for nothing. */
  private static final int SPIN = 500;

  static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work);
            thread.setDaemon(true);
            return thread;
          });

  final Inbox inbox = new Inbox();
  private final AtomicInteger emptyWakeUps = new AtomicInteger();

  static Client of(String api) throws IOException {
    return switch (api) {
      case "socket" -> new JdkClients.OnSocket();
      case "blocking" -> new JdkClients.OnChannel(true);
      case "selector" -> new JdkClients.OnChannel(false);
      case "asynchronous" -> new JdkClients.Asynchronous();
      default -> new EpollClient();
    };
  }

  abstract void connect(InetSocketAddress address) throws Exception;

  /** Returns once all of it is written. */
  abstract void write(byte[] bytes) throws Exception;

  /** With the kernel's help, where the API can. */
  void send(Path file) throws Exception {
    write(Files.readAllBytes(file));
  }

  abstract void shutdownOutput() throws Exception;

  abstract void close() throws Exception;

  /** Reads on another thread, until that fails or the stream ends. */
  void listen(Inbox.Source source) {
    THREADS.execute(() -> inbox.fillFrom(source));
  }

  void wokeForNothing() {
    emptyWakeUps.incrementAndGet();
  }

  boolean hasSpun() {
    return emptyWakeUps.get() > SPIN;
  }
}
