package dev.shunt.it.program;

import com.sun.net.httpserver.HttpServer;
import dev.shunt.it.netty.NettyEcho;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.DriverManager;
import org.h2.tools.Server;

/** Uses {@code netty}, {@code h2} or {@code http}, and keeps the connection open until killed. */
public final class IdleLibrary {
  private IdleLibrary() {}

  public static void main(String[] args) throws Exception {
    Object client =
        switch (args[0]) {
          case "netty" -> {
            NettyEcho.main(new String[] {"nio", "nio", "1000000"});
            yield "netty";
          }
          case "h2" -> h2();
          default -> http();
        };
    System.out.println("ready");
    Wire.awaitInputLine();
    System.out.println(client);
  }

  private static Connection h2() throws Exception {
    System.setProperty("h2.bindAddress", "127.0.0.1");
    Server server = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon", "-ifNotExists").start();
    String url = "jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/mem:test";
    DriverManager.getConnection(url).close();
    Connection connection = DriverManager.getConnection(url);
    for (int i = 0; i < 5; i++) {
      connection.createStatement().executeQuery("SELECT 1").close();
    }
    return connection;
  }

  private static HttpClient http() throws Exception {
    HttpServer server = HttpServer.create(Wire.loopback(0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, Wire.MESSAGE);
          exchange.getResponseBody().write(new byte[Wire.MESSAGE]);
          exchange.close();
        });
    server.start();
    URI uri = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
    HttpClient client = HttpClient.newHttpClient();
    for (int i = 0; i < 5; i++) {
      client.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.discarding());
      uri.toURL().openStream().readAllBytes();
    }
    return client;
  }
}
