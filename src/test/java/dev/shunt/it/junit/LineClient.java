package dev.shunt.it.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;

/** Keeps one connection, as a pool does. */
final class LineClient implements AutoCloseable {
  private final String host;
  private final int port;
  private Socket socket;

  LineClient(int port) {
    this("127.0.0.1", port);
  }

  LineClient(String host, int port) {
    this.host = host;
    this.port = port;
  }

  Socket socket() throws IOException {
    if (socket == null) {
      socket = new Socket(host, port);
    }
    return socket;
  }

  void send(String line) throws IOException {
    socket().getOutputStream().write((line + "\n").getBytes(UTF_8));
  }

  String ask(String line) throws IOException {
    send(line);
    return new String(socket.getInputStream().readNBytes(line.length() + 1), UTF_8).strip();
  }

  /** The next line, with no byte read beyond it. */
  String answer() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = socket.getInputStream().read();
        next > '\n';
        next = socket.getInputStream().read()) {
      line.append((char) next);
    }
    return line.toString();
  }

  String askCarelessly(String line) throws IOException {
    send(line);
    byte[] reply = new byte[64];
    return new String(reply, 0, socket.getInputStream().read(reply), UTF_8).strip();
  }

  String askAgainIfCut(String line) throws IOException {
    try {
      return ask(line);
    } catch (SocketException cut) {
      close();
      return ask(line);
    }
  }

  @Override
  public void close() throws IOException {
    if (socket != null) {
      socket.close();
      socket = null;
    }
  }
}
