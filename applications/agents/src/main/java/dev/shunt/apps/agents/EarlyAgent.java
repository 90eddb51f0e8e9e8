package dev.shunt.apps.agents;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An agent that, like a metrics exporter, has a listener, a connection and sleeping selectors
 * before the next agent starts. Its main class goes on using them.
 */
public final class EarlyAgent {
  private static final int REQUESTS = 50;
  private static @Nullable EarlyAgent running;

  private final HttpServer server;
  private final HttpClient earlyClient = newClient();

  private EarlyAgent() throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", EarlyAgent::answer);
    server.start();
  }

  public static void premain(String options) throws IOException, InterruptedException {
    running = new EarlyAgent();
    running.ask(running.earlyClient);
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    EarlyAgent agent = Objects.requireNonNull(running, "this jar must be an agent too");
    try (EchoClient client = new EchoClient(args[0])) {
      System.out.println("answered " + (agent.ask(agent.earlyClient) + agent.ask(newClient())));
      client.talk();
    } finally {
      agent.server.stop(0);
    }
  }

  private static HttpClient newClient() {
    return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  }

  /** Returns how many answers were right. */
  private int ask(HttpClient client) throws IOException, InterruptedException {
    URI uri = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
    int right = 0;
    for (int i = 0; i < REQUESTS; i++) {
      String question = "question " + i;
      HttpRequest request =
          HttpRequest.newBuilder(uri).POST(HttpRequest.BodyPublishers.ofString(question)).build();
      if (client.send(request, HttpResponse.BodyHandlers.ofString()).body().equals(question)) {
        right++;
      }
    }
    return right;
  }

  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] question = exchange.getRequestBody().readAllBytes();
      exchange.sendResponseHeaders(200, question.length);
      exchange.getResponseBody().write(question);
    }
  }
}
