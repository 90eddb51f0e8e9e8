package dev.shunt.apps.databases;

import com.zaxxer.hikari.HikariDataSource;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPubSub;

/** Each library on its defaults, making one small checked request after another. */
final class Clients {
  /** Coprime with the number of accounts and of keys. */
  private static final int STRIDE = 387;

  private static final int KEYS = 100;

  /** Throws if an answer is wrong. */
  interface Request {
    void make() throws Exception;
  }

  /**
   * @param idle blocks, as a subscriber, in a long poll, or beside an idle pool
   */
  record Client(Request request, Request idle, AutoCloseable closer) {}

  private Clients() {}

  /** Takes {@code pgjdbc}, {@code jedis} or {@code lettuce}. */
  static Client connect(String library, int port) {
    return switch (library) {
      case "pgjdbc" -> jdbc(port);
      case "jedis" -> {
        Jedis jedis = new Jedis(Database.HOST, port);
        yield new Client(
            gets(jedis::set, jedis::get),
            () -> jedis.subscribe(new JedisPubSub() {}, "news"),
            jedis);
      }
      default -> {
        RedisClient client = RedisClient.create(RedisURI.create(Database.HOST, port));
        RedisCommands<String, String> commands = client.connect().sync();
        yield new Client(
            gets(commands::set, commands::get), () -> commands.blpop(0, "jobs"), client);
      }
    };
  }

  static HikariDataSource pool(int port) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl("jdbc:postgresql://" + Database.HOST + ":" + port + "/" + Database.NAME);
    pool.setUsername(Database.USER);
    return pool;
  }

  private static Client jdbc(int port) {
    HikariDataSource pool = pool(port);
    AtomicInteger account = new AtomicInteger();
    return new Client(
        () -> query(pool, 1 + account.updateAndGet(last -> (last + STRIDE) % Database.ACCOUNTS)),
        System.in::readAllBytes,
        pool);
  }

  private static void query(HikariDataSource pool, int account) throws SQLException {
    try (Connection connection = pool.getConnection();
        PreparedStatement query =
            connection.prepareStatement(
                "SELECT aid, abalance FROM pgbench_accounts WHERE aid = ?")) {
      query.setInt(1, account);
      try (ResultSet rows = query.executeQuery()) {
        if (!rows.next() || rows.getInt(1) != account || rows.getInt(2) != 0 || rows.next()) {
          throw new SQLException("wrong rows for account " + account);
        }
      }
    }
  }

  private static Request gets(BiConsumer<String, String> set, UnaryOperator<String> get) {
    for (int key = 0; key < KEYS; key++) {
      set.accept("key:" + key, "value " + key);
    }
    AtomicInteger last = new AtomicInteger();
    return () -> {
      int key = last.updateAndGet(before -> (before + STRIDE) % KEYS);
      if (!get.apply("key:" + key).equals("value " + key)) {
        throw new IOException("wrong value for key " + key);
      }
    };
  }
}
