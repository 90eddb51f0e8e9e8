package dev.shunt.it.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Random;

/** Small conversations to export and to draw. */
public final class Conversations {
  public static final int REQUESTS = 200;
  public static final int BULK_BYTES = 1_000_001;
  public static final String MARKUP = "</script><img id=injected src=data:,><!--\033[2J";

  private Conversations() {}

  public static void main(String[] arguments) throws Exception {
    switch (arguments[0]) {
      case "http-server" -> serveHttp();
      case "http-client" -> fetch(arguments[1]);
      case "bulk" -> bulk(InetAddress.getByName(arguments[1]));
      case "same-port" -> reusePort();
      case "say" ->
          say(arguments[1], Integer.parseInt(arguments[2]), Integer.parseInt(arguments[3]));
      case "late" -> answerOneLate(Integer.parseInt(arguments[1]), Integer.parseInt(arguments[2]));
      case "stale" -> loseOneRequest(Integer.parseInt(arguments[1]));
      case "both-read" -> bothRead();
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  public static byte[] bulkBytes() {
    byte[] bytes = new byte[BULK_BYTES];
    new Random(1).nextBytes(bytes);
    return bytes;
  }

  /** Ends after a line on standard input. */
  private static void serveHttp() throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer server = HttpServer.create(Wire.loopback(0), 0);
    server.createContext(
        "/",
        exchange -> {
          byte[] body = ("this is " + exchange.getRequestURI()).getBytes(UTF_8);
          exchange.getResponseHeaders().set("Content-Type", "text/plain");
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
    System.out.println("port " + server.getAddress().getPort());
    System.in.read();
    server.stop(0);
  }

  private static void fetch(String port) throws IOException {
    for (int i = 0; i < REQUESTS; i++) {
      URI page = URI.create("http://127.0.0.1:" + port + "/page/" + i);
      HttpURLConnection request = (HttpURLConnection) page.toURL().openConnection(Proxy.NO_PROXY);
      try (InputStream body = request.getInputStream()) {
        body.readAllBytes();
      }
    }
  }

  private static void bulk(InetAddress address) throws Exception {
    try (ServerSocket listener = new ServerSocket(0, 1, address);
        Socket client = new Socket(address, listener.getLocalPort());
        Socket server = listener.accept()) {
      Thread reader = reading(server);
      client.getOutputStream().write(bulkBytes());
      client.shutdownOutput();
      reader.join();
    }
  }

  /** A reset frees the port at once. */
  private static void reusePort() throws IOException {
    try (ServerSocket listener = listener()) {
      int port = 0;
      for (String word : new String[] {"first", "second"}) {
        try (Socket client = new Socket()) {
          client.setReuseAddress(true);
          client.bind(Wire.loopback(port));
          port = client.getLocalPort();
          client.connect(listener.getLocalSocketAddress());
          try (Socket server = listener.accept()) {
            pass(word, client, server);
            server.setSoLinger(true, 0);
          }
        }
      }
    }
  }

  /** Sends numbered lines, with the text after the number of one of them. */
  private static void say(String text, int where, int lines) throws IOException {
    try (ServerSocket listener = listener();
        Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort());
        Socket server = listener.accept()) {
      client.setTcpNoDelay(true);
      for (int i = 0; i < lines; i++) {
        pass("line " + i + " " + (i == where ? text : "") + "\n", client, server);
      }
    }
  }

  /** Each request is sent back, one of them after a second. */
  private static void answerOneLate(int which, int requests) throws Exception {
    try (ServerSocket listener = listener();
        Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort());
        Socket server = listener.accept()) {
      for (int i = 0; i < requests; i++) {
        pass("ask " + i + "\n", client, server);
        if (i == which) {
          Thread.sleep(1000);
        }
        pass("ask " + i + "\n", server, client);
      }
    }
  }

  /**
   * Halfway through, the server closes the idle connection, and the client goes on with another.
   */
  private static void loseOneRequest(int requests) throws Exception {
    try (ServerSocket listener = listener()) {
      for (int half = 0; half < 2; half++) {
        try (Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort())) {
          try (Socket server = listener.accept()) {
            for (int i = half * requests / 2; i < (half + 1) * requests / 2; i++) {
              pass("GET /page/" + i + " HTTP/1.1\r\n\r\n", client, server);
              pass("HTTP/1.1 204 Fine\r\n\r\n", server, client);
            }
          }
          if (half == 0) {
            Thread.sleep(500);
            client.getOutputStream().write("GET /stale HTTP/1.1\r\n\r\n".getBytes(UTF_8));
            client.getInputStream().read();
          }
        }
      }
    }
  }

  /** The client awaits an answer, and the server the end of the request. */
  private static void bothRead() throws Exception {
    Thread.currentThread().setName(MARKUP);
    try (ServerSocket listener = listener();
        Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort());
        Socket server = listener.accept()) {
      client.getOutputStream().write(MARKUP.getBytes(UTF_8));
      reading(server);
      System.out.println("asked");
      client.getInputStream().read();
    }
  }

  private static void pass(String text, Socket from, Socket to) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    from.getOutputStream().write(bytes);
    to.getInputStream().readNBytes(bytes.length);
  }

  private static Thread reading(Socket socket) {
    Runnable drain =
        () -> {
          try {
            socket.getInputStream().readAllBytes();
          } catch (IOException failure) {
            throw new UncheckedIOException(failure);
          }
        };
    Thread thread = new Thread(drain, "reader");
    thread.start();
    return thread;
  }

  private static ServerSocket listener() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }
}
