package dev.shunt.it.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Sends each line back, on a thread for each connection. */
final class LineServer implements AutoCloseable {
  final List<String> received = new CopyOnWriteArrayList<>();
  final AtomicInteger accepted = new AtomicInteger();
  private final ServerSocket listener;

  LineServer() {
    this("127.0.0.1", 0);
  }

  LineServer(String address, int port) {
    try {
      listener = new ServerSocket(port, 50, InetAddress.getByName(address));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    start(this::serve);
  }

  int port() {
    return listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void serve() {
    try (Socket socket = listener.accept()) {
      accepted.incrementAndGet();
      start(this::serve);
      BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        received.add(line);
        socket.getOutputStream().write((line + "\n").getBytes(UTF_8));
      }
    } catch (IOException over) {
      // The client reports what went wrong.
    }
  }

  static void start(Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    thread.start();
  }
}
