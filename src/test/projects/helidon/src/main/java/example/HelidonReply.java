package example;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.helidon.webserver.WebServer;
import java.io.IOException;
import java.net.Socket;

/** Helidon, which serves from virtual threads, answers one request. */
public final class HelidonReply {
  private static final String BODY = "Hello from a virtual thread";

  private HelidonReply() {}

  public static void main(String[] args) {
    WebServer server =
        WebServer.builder()
            .host("127.0.0.1")
            .routing(routing -> routing.get("/", (request, response) -> response.send(BODY)))
            .build()
            .start();
    String reply;
    try (Socket client = new Socket("127.0.0.1", server.port())) {
      String request = "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
      client.getOutputStream().write(request.getBytes(US_ASCII));
      client.shutdownOutput();
      reply = new String(client.getInputStream().readAllBytes(), US_ASCII);
    } catch (IOException failure) {
      reply = failure.toString();
    }
    System.out.println("Helidon answered " + reply);
    System.exit(reply.startsWith("HTTP/1.1 200") && reply.endsWith(BODY) ? 0 : 1);
  }
}
