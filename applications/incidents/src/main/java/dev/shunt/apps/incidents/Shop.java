package dev.shunt.apps.incidents;

import com.zaxxer.hikari.HikariDataSource;
import io.grpc.InsecureServerCredentials;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CountDownLatch;
import org.eclipse.jetty.server.ServerConnector;

/**
 * {@code DATABASE_PORT PEER_PORT}: a service with one way to go wrong for each path. It prints its
 * ports.
 */
public final class Shop {
  private static final int ITEMS = 3000;

  private final HikariDataSource pool = new HikariDataSource();
  private final HttpClient payments =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Object ledger = new Object();
  private final String peer;

  private Shop(String databasePort, String peerPort) {
    pool.setJdbcUrl(Errands.postgres(databasePort));
    pool.setMaximumPoolSize(1);
    pool.setConnectionTimeout(0);
    peer = "http://" + Web.HOST + ":" + peerPort;
  }

  public static void main(String[] arguments) throws Exception {
    Shop shop = new Shop(arguments[0], arguments[1]);
    Web web = new Web((path, response) -> shop.route(path));
    int port = web.listen(new ServerConnector(web.server));
    web.server.start();
    System.out.println("http " + port);
    System.out.println("grpc " + Stock.serve(InsecureServerCredentials.create()));
    System.out.println("split " + Peers.serveInTwoWrites());
    web.server.join();
  }

  private String route(String path) throws Exception {
    System.out.println("serving " + path);
    return switch (path) {
      case "/book" -> book();
      case "/pay" -> pay();
      case "/report" -> report();
      case "/items" -> listItems(ITEMS);
      case "/all-items" -> listItems(Integer.MAX_VALUE);
      default -> query("SELECT abalance FROM pgbench_accounts WHERE aid = ?", 1);
    };
  }

  private String book() throws InterruptedException {
    CountDownLatch locked = new CountDownLatch(1);
    new Thread(() -> audit(locked), "auditor").start();
    locked.await();
    synchronized (ledger) {
      return "booked";
    }
  }

  private void audit(CountDownLatch locked) {
    synchronized (ledger) {
      locked.countDown();
      Web.forever();
    }
  }

  private String pay() throws Exception {
    return payments
        .sendAsync(
            HttpRequest.newBuilder(URI.create(peer + "/silent")).build(),
            HttpResponse.BodyHandlers.ofString())
        .get()
        .body();
  }

  private String report() throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      System.out.println("reporting");
      return Boolean.toString(statement.execute("SELECT pg_sleep(3600)"));
    }
  }

  private String listItems(int count) throws SQLException {
    for (int i = 0; i < count; i++) {
      query("SELECT filler FROM pgbench_accounts WHERE aid = ?", 1 + i % ITEMS);
    }
    return "listed";
  }

  private String query(String sql, int value) throws SQLException {
    try (Connection connection = pool.getConnection();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setInt(1, value);
      return Boolean.toString(statement.execute());
    }
  }
}
