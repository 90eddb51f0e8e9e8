package dev.shunt.it.applications;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Arrays;
import java.util.Random;

/** {@code server} serves seeded pages of any size, and {@code PORT} fetches and checks some. */
public final class Pages {
  private static final int REQUESTS = 400;
  private static final int[] SIZES = {10, 700, 5000, 10, 10, 10, 10, 10, 10, 100_000};

  private Pages() {}

  public static void main(String[] arguments) throws IOException {
    if (arguments[0].equals("server")) {
      serve();
      return;
    }
    for (int request = 0; request < REQUESTS; request++) {
      int size = SIZES[request % SIZES.length];
      try (InputStream page =
          URI.create("http://127.0.0.1:" + arguments[0] + "/" + size).toURL().openStream()) {
        if (!Arrays.equals(page.readAllBytes(), page(size))) {
          throw new IOException("wrong page for request " + request);
        }
      }
    }
  }

  private static void serve() throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            byte[] page = page(Integer.parseInt(exchange.getRequestURI().getPath().substring(1)));
            exchange.sendResponseHeaders(200, page.length);
            exchange.getResponseBody().write(page);
          }
        });
    server.start();
    System.out.println("port " + server.getAddress().getPort());
    System.in.read();
    server.stop(0);
  }

  private static byte[] page(int size) {
    byte[] page = new byte[size];
    new Random(size).nextBytes(page);
    return page;
  }
}
