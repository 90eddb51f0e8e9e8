package dev.shunt.apps.incidents;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.StatefulRedisConnection;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Future;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.util.EntityUtils;

/** {@code NAME PORT}: a client that gets into that trouble. It prints {@code ready} just before. */
public final class Errands {
  private static final int POOL = 20;

  private Errands() {}

  public static void main(String[] arguments) throws Exception {
    String port = arguments[1];
    String site = (arguments[0].contains("tls") ? "https://" : "http://") + Web.HOST + ":" + port;
    switch (arguments[0]) {
      case "grpc" -> reserveAmongCounts(port);
      case "half" -> fetchAfterOthers(site, "/half");
      case "tls" -> fetchAfterOthers(site, "/silent");
      case "future" -> awaitFuture(site);
      case "crawl" -> crawl(site, POOL);
      case "leak" -> crawl(site, 1000);
      case "loop" -> blockTheLoop(port);
      case "batch" -> insertBatch(port);
      case "stale" -> reuseAfterIdling(site);
      case "poll" -> poll(site);
      case "two-writes" -> askInTwoWrites(port);
      default -> throw new IllegalArgumentException(arguments[0]);
    }
    System.out.println("done");
    Web.forever();
  }

  /** The server ends a query whose client has gone, so that it can stop. */
  static String postgres(String port) {
    return "jdbc:postgresql://"
        + Web.HOST
        + ":"
        + port
        + "/postgres?user=postgres&options=-c%20client_connection_check_interval=100";
  }

  private static void ready() {
    System.out.println("ready");
  }

  private static void reserveAmongCounts(String port) throws InterruptedException {
    ManagedChannel channel = Stock.connect(port, InsecureChannelCredentials.create());
    Stock.call(channel, Stock.COUNT, "pear");
    new Thread(() -> Stock.call(channel, Stock.RESERVE, "pear"), "buyer").start();
    ready();
    while (true) {
      Stock.call(channel, Stock.COUNT, "apple");
      Thread.sleep(20);
    }
  }

  private static void fetchAfterOthers(String site, String path) throws IOException {
    CloseableHttpClient client = HttpClients.createDefault();
    fetch(client, site + "/page");
    ready();
    fetch(client, site + path);
  }

  private static void fetch(CloseableHttpClient client, String address) throws IOException {
    EntityUtils.toString(client.execute(new HttpGet(address)).getEntity());
  }

  private static void awaitFuture(String site) throws Exception {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    Future<HttpResponse<String>> answer =
        client.sendAsync(
            HttpRequest.newBuilder(URI.create(site + "/silent")).build(),
            HttpResponse.BodyHandlers.ofString());
    ready();
    answer.get();
  }

  /** It skips the pages that are missing, and forgets their responses. */
  private static void crawl(String site, int poolSize) throws IOException {
    CloseableHttpClient client =
        HttpClients.custom().setMaxConnPerRoute(poolSize).setMaxConnTotal(poolSize).build();
    for (int page = 0; page < 10 * POOL; page++) {
      if (page == 5 * POOL) {
        ready();
      }
      CloseableHttpResponse response =
          client.execute(new HttpGet(site + (page % 5 == 4 ? "/gone/" : "/page/") + page));
      if (response.getStatusLine().getStatusCode() == 200) {
        EntityUtils.toString(response.getEntity());
      }
    }
  }

  private static void blockTheLoop(String port) throws Exception {
    StatefulRedisConnection<String, String> redis =
        RedisClient.create("redis://" + Web.HOST + ":" + port + "?timeout=3600s").connect();
    redis.sync().set("price", "7");
    redis.setAutoFlushCommands(false);
    Future<String> tax =
        redis.async().get("price").thenApply(price -> lookUpTax(redis)).toCompletableFuture();
    redis.setAutoFlushCommands(true);
    redis.flushCommands();
    ready();
    tax.get();
  }

  private static String lookUpTax(StatefulRedisConnection<String, String> redis) {
    return redis.sync().get("tax");
  }

  /** The server reports each row, which the driver does not read until it has sent them all. */
  private static void insertBatch(String port) throws SQLException {
    try (Connection connection = DriverManager.getConnection(postgres(port));
        Statement setup = connection.createStatement()) {
      setup.execute("CREATE TEMP TABLE documents (id serial, body text)");
      setup.execute(
          "CREATE FUNCTION pg_temp.audit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE NOTICE '%', new; RETURN new; END $$");
      setup.execute(
          "CREATE TRIGGER audit AFTER INSERT ON documents FOR EACH ROW EXECUTE FUNCTION pg_temp.audit()");
      PreparedStatement insert =
          connection.prepareStatement("INSERT INTO documents (body) VALUES (?)");
      String body = "text ".repeat(200_000);
      for (int i = 0; i < 250; i++) {
        insert.setString(1, body);
        insert.addBatch();
      }
      ready();
      insert.executeBatch();
    }
  }

  /** The pool checks only connections that have been idle for two seconds. */
  private static void reuseAfterIdling(String site) throws InterruptedException {
    CloseableHttpClient client = HttpClients.custom().disableAutomaticRetries().build();
    ready();
    while (true) {
      try {
        fetch(client, site + "/hasty");
        Thread.sleep(1000);
      } catch (IOException closed) {
        System.out.println("failed");
      }
    }
  }

  private static void poll(String site) throws IOException {
    CloseableHttpClient client = HttpClients.createDefault();
    for (int i = 0; ; i++) {
      fetch(client, site + "/page");
      if (i == 2 * POOL) {
        ready();
      }
    }
  }

  private static void askInTwoWrites(String port) throws IOException {
    try (Socket redis = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(port))) {
      for (int i = 0; ; i++) {
        redis.getOutputStream().write("*2\r\n$3\r\nGET\r\n".getBytes(UTF_8));
        redis.getOutputStream().write("$4\r\nnone\r\n".getBytes(UTF_8));
        redis.getInputStream().readNBytes("$-1\r\n".length());
        if (i == 2 * POOL) {
          ready();
        }
      }
    }
  }
}
