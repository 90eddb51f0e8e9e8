package dev.shunt.it.bugs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * Sends numbered lines to a peer that echoes them, and takes a failure for a miss. Its argument
 * says how it deals with a timeout. The ways whose names begin with {@code bad} are bugs.
 */
public final class Asker {
  private static final int PATIENT_MILLIS = 60_000;

  private final String way;
  private int port;
  private Socket socket;
  private BufferedReader in;
  private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();

  private Asker(String way) {
    this.way = way;
  }

  public static void main(String[] args) throws Exception {
    Asker asker = new Asker(args[0]);
    for (int request = 1; request <= 4; request++) {
      try {
        String answer = asker.ask("" + request);
        if (answer != null && !answer.equals("" + request)) {
          throw new AssertionError(request + " got " + answer);
        }
      } catch (IOException failure) {
        if (!asker.way.equals("bad-reconnect")) {
          asker.socket.close();
        }
        asker.socket = null;
      }
    }
  }

  private String ask(String request) throws IOException, InterruptedException {
    if (socket == null) {
      connect();
    }
    send(request);
    return switch (way) {
      case "bad-queue" -> take(request);
      case "bad-wait" -> answers.take();
      case "queue" -> takeOwn(request);
      case "skips" -> readOwn(request);
      case "pings" -> pingAndReadOn();
      case "deadline" -> readUntilDeadline();
      default -> readLine();
    };
  }

  /** The first answer may wait for classes to load. */
  private String take(String request) throws InterruptedException {
    return answers.poll(request.equals("1") ? PATIENT_MILLIS : 1000, TimeUnit.MILLISECONDS);
  }

  private String takeOwn(String request) throws InterruptedException {
    String answer = take(request);
    return answer == null || answer.equals(request) ? answer : takeOwn(request);
  }

  private String readOwn(String request) throws IOException {
    try {
      String answer = readLine();
      return answer.equals(request) ? answer : readOwn(request);
    } catch (SocketTimeoutException miss) {
      return null;
    }
  }

  private String pingAndReadOn() throws IOException {
    for (int pings = 0; pings < 3; ) {
      try {
        String answer = readLine();
        if (!answer.equals("ping")) {
          return answer;
        }
      } catch (SocketTimeoutException silent) {
        send("ping");
        pings++;
      }
    }
    throw new IOException("the peer is dead");
  }

  private String readUntilDeadline() throws IOException {
    long deadline = System.currentTimeMillis() + PATIENT_MILLIS;
    for (long left = PATIENT_MILLIS; left > 0; left = deadline - System.currentTimeMillis()) {
      try {
        socket.setSoTimeout((int) left);
        return readLine();
      } catch (SocketTimeoutException notYet) {
        // The clock decides.
      }
    }
    throw new IOException("no answer");
  }

  private String readLine() throws IOException {
    String line = in.readLine();
    if (line == null) {
      throw new EOFException();
    }
    return line;
  }

  private void send(String line) throws IOException {
    socket.getOutputStream().write((line + "\n").getBytes(UTF_8));
  }

  private void connect() throws IOException {
    if (port == 0) {
      port = BlockingPeer.serve(peer -> peer.getInputStream().transferTo(peer.getOutputStream()));
    }
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    if (way.endsWith("queue") || way.endsWith("wait")) {
      Thread reader = new Thread(() -> in.lines().forEach(answers::add), "reader");
      reader.setDaemon(true);
      reader.start();
    } else {
      socket.setSoTimeout(PATIENT_MILLIS);
    }
  }
}
