package dev.shunt.apps.databases;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import com.zaxxer.hikari.HikariDataSource;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Executors;

/**
 * A service on PostgreSQL, whose port is its argument. It takes each command over HTTP, as a path,
 * or as a line on a second port, and prints both ports.
 */
public final class Bank {
  private static final int SLOW_SECONDS = 10;

  private final HikariDataSource pool;

  private Bank(int databasePort) {
    pool = Clients.pool(databasePort);
  }

  public static void main(String[] arguments) throws Exception {
    Bank bank = new Bank(Integer.parseInt(arguments[0]));
    bank.run("balance");
    HttpServer http =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    http.setExecutor(Executors.newCachedThreadPool());
    http.createContext(
        "/",
        exchange -> {
          bank.run(exchange.getRequestURI().getPath().substring(1));
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    http.start();
    try (ServerSocket lines = new ServerSocket(0, 1, http.getAddress().getAddress())) {
      System.out.println("ports " + http.getAddress().getPort() + " " + lines.getLocalPort());
      bank.serveLines(lines.accept());
    }
  }

  private void serveLines(Socket client) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      run(line);
      client.getOutputStream().write("done\n".getBytes(UTF_8));
    }
  }

  private void run(String command) throws IOException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      switch (command) {
        case "transfer" -> transfer(statement);
        case "lock" -> holdTheRow(connection, statement);
        case "report" -> statement.execute("SELECT pg_sleep(" + SLOW_SECONDS + ")");
        case "think" -> Thread.sleep(SLOW_SECONDS * 1000L);
        default -> statement.execute("SELECT abalance FROM pgbench_accounts WHERE aid = 1");
      }
    } catch (SQLException | InterruptedException failure) {
      throw new IOException(failure);
    }
  }

  private static void transfer(Statement statement) throws SQLException {
    statement.execute("UPDATE pgbench_accounts SET abalance = 0 WHERE aid = 1");
  }

  private static void holdTheRow(Connection connection, Statement statement)
      throws SQLException, IOException {
    connection.setAutoCommit(false);
    transfer(statement);
    System.out.println("locked");
    System.in.read();
  }
}
