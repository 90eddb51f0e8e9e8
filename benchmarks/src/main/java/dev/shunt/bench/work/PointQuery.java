package dev.shunt.bench.work;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import org.h2.tools.Server;

/** Selects rows by primary key, through H2's own TCP server and JDBC driver. */
final class PointQuery implements Service {
  private static final String DATABASE = "mem:accounts";
  private static final int ROWS = 1000;

  /** Coprime with the number of rows: every row is asked for, and H2 never reuses a result. */
  private static final int STRIDE = 387;

  @Override
  public void serve(Plan plan) throws IOException, SQLException {
    // H2 listens on every interface unless told otherwise.
    System.setProperty("h2.bindAddress", Rendezvous.ANY_PORT.getAddress().getHostAddress());
    try (Connection database = DriverManager.getConnection("jdbc:h2:" + DATABASE);
        Statement statement = database.createStatement()) {
      statement.execute(
          "CREATE TABLE account(id INT PRIMARY KEY, owner VARCHAR, balance BIGINT)"
              + " AS SELECT x, 'owner-' || x, x * x FROM SYSTEM_RANGE(0, "
              + (ROWS - 1)
              + ")");
      Server server = Server.createTcpServer("-tcpPort", "0").start();
      try {
        Rendezvous.announce(plan, server.getPort());
        Rendezvous.awaitClientExit();
      } finally {
        server.stop();
      }
    }
  }

  @Override
  public Client connect(Plan plan) throws IOException, SQLException {
    String[] owners = new String[ROWS];
    Arrays.setAll(owners, id -> "owner-" + id);
    InetSocketAddress server = Rendezvous.serverAddress(plan);
    String url =
        "jdbc:h2:tcp://%s:%d/%s"
            .formatted(server.getAddress().getHostAddress(), server.getPort(), DATABASE);
    Connection database = DriverManager.getConnection(url);
    PreparedStatement query =
        database.prepareStatement("SELECT owner, balance FROM account WHERE id = ?");
    return new Client() {
      private int id;

      @Override
      public void request() throws SQLException {
        id = (id + STRIDE) % ROWS;
        check(query, id, owners[id]);
      }

      @Override
      public void close() throws SQLException {
        database.close();
      }
    };
  }

  private static void check(PreparedStatement query, int id, String owner) throws SQLException {
    query.setInt(1, id);
    try (ResultSet rows = query.executeQuery()) {
      if (!rows.next()
          || !owner.equals(rows.getString(1))
          || rows.getLong(2) != (long) id * id
          || rows.next()) {
        throw new SQLException("wrong rows for account " + id);
      }
    }
  }
}
