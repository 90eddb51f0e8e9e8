package dev.shunt.it.recipes;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Books payments in PostgreSQL on one pooled connection, and tries again if that breaks. */
final class Ledger implements AutoCloseable {
  /** After so many executions, pgJDBC sends only a statement's name. */
  static final int WARM = 10;

  private final String table = "payments_" + Long.toUnsignedString(System.nanoTime());
  private Connection pooled;

  Ledger() {
    try (Connection own = connect();
        Statement statement = own.createStatement()) {
      statement.execute("CREATE TABLE " + table + " (id text)");
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  void warmUp(int payments) throws SQLException {
    for (int i = 0; i < payments; i++) {
      book("earlier " + i);
    }
  }

  /** The bug takes a failed commit for one that was rolled back. */
  void book(String id) throws SQLException {
    try {
      bookOnce(id);
    } catch (SQLException unknown) {
      if (Planted.BUG || count(id) == 0) {
        bookOnce(id);
      }
    }
  }

  void bookOnce(String id) throws SQLException {
    if (pooled == null || pooled.isClosed()) {
      pooled = connect();
      pooled.setAutoCommit(false);
    }
    try (PreparedStatement insert =
        pooled.prepareStatement("INSERT INTO " + table + " VALUES (?)")) {
      insert.setString(1, id);
      insert.execute();
    }
    pooled.commit();
  }

  int count(String id) throws SQLException {
    try (Connection own = connect();
        PreparedStatement query =
            own.prepareStatement("SELECT count(*) FROM " + table + " WHERE id = ?")) {
      query.setString(1, id);
      ResultSet rows = query.executeQuery();
      rows.next();
      return rows.getInt(1);
    }
  }

  @Override
  public void close() throws SQLException {
    if (pooled != null) {
      pooled.close();
    }
  }

  private static Connection connect() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:"
            + System.getProperty("postgres")
            + "/postgres?user=postgres");
  }
}
