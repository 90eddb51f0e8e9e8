package dev.shunt.bench.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Arrays;

/** GETs from {@code HttpURLConnection}, kept alive, to the JDK's {@code HttpServer}. */
final class JdkHttp implements Service {
  @Override
  public void serve(Plan plan) throws IOException {
    HttpServer server = HttpServer.create(Rendezvous.ANY_PORT, 0);
    server.createContext("/", JdkHttp::answer);
    server.start();
    Rendezvous.announce(plan, server.getAddress().getPort());
    Rendezvous.awaitClientExit();
  }

  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = greeting(exchange.getRequestURI().getPath());
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static byte[] greeting(String path) {
    return ("Hello from " + path).getBytes(UTF_8);
  }

  @Override
  public Client connect(Plan plan) throws IOException {
    InetSocketAddress server = Rendezvous.serverAddress(plan);
    String site = "http://" + server.getAddress().getHostAddress() + ":" + server.getPort();
    return new Client() {
      private long asked;

      @Override
      public void request() throws IOException {
        String path = "/" + asked++;
        try (InputStream body = URI.create(site + path).toURL().openStream()) {
          if (!Arrays.equals(body.readAllBytes(), greeting(path))) {
            throw new IOException("wrong answer from " + path);
          }
        }
      }

      /** The JDK keeps the connection until the JVM exits. */
      @Override
      public void close() {}
    };
  }
}
