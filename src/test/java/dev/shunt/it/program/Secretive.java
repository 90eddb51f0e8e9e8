package dev.shunt.it.program;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.File;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.KeyStore;
import java.util.concurrent.Callable;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * {@code KEYS PASSWORD ITEM}: asks its own HTTPS server for an item, through an {@code SSLSocket}
 * and then through an {@code SSLEngine}, and prints how each went. With a fourth argument it goes
 * on asking.
 */
public final class Secretive {
  public static final String TOKEN = "JZJZJZJZJZJZ";

  private Secretive() {}

  public static void main(String[] arguments) throws Exception {
    char[] password = arguments[1].toCharArray();
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(KeyStore.getInstance(new File(arguments[0]), password), password);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    HttpsServer server =
        HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    server.start();
    String site = "https://127.0.0.1:" + server.getAddress().getPort();
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    do {
      report(
          "socket",
          () -> {
            HttpURLConnection connection =
                (HttpURLConnection)
                    URI.create(site + "/socket/" + arguments[2]).toURL().openConnection();
            connection.setRequestProperty("Authorization", "Bearer " + TOKEN);
            connection.getInputStream().close();
            return connection.getResponseCode();
          });
      report(
          "engine",
          () ->
              client
                  .send(
                      HttpRequest.newBuilder(URI.create(site + "/engine/" + arguments[2]))
                          .header("Authorization", "Bearer " + TOKEN)
                          .build(),
                      HttpResponse.BodyHandlers.discarding())
                  .statusCode());
      Thread.sleep(10);
    } while (arguments.length > 3);
    System.exit(0);
  }

  private static void report(String way, Callable<Integer> request) {
    try {
      System.out.println(way + " " + request.call());
    } catch (Exception failed) {
      System.out.println(way + " failed");
    }
  }
}
