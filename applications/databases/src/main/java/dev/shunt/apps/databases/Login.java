package dev.shunt.apps.databases;

import io.lettuce.core.RedisClient;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import redis.clients.jedis.Jedis;

/**
 * Logs in where a Unix socket would change the outcome: to {@code mysql PORT} with a password and
 * no TLS, or with TLS to Redis from {@code jedis PORT} or {@code lettuce PORT}.
 */
public final class Login {
  private Login() {}

  public static void main(String[] arguments) throws Exception {
    String address = "://" + Database.HOST + ":" + arguments[1];
    switch (arguments[0]) {
      case "mysql" -> {
        String url = "jdbc:mysql" + address + "/?sslMode=DISABLED&allowPublicKeyRetrieval=true";
        try (Connection connection = DriverManager.getConnection(url, "app", "made-up");
            Statement statement = connection.createStatement();
            ResultSet rows = statement.executeQuery("SELECT 'PONG'")) {
          rows.next();
          System.out.println(rows.getString(1));
        }
      }
      case "jedis" -> {
        try (Jedis jedis = new Jedis(URI.create("rediss" + address))) {
          System.out.println(jedis.ping());
        }
      }
      default -> {
        try (RedisClient client = RedisClient.create("rediss" + address)) {
          System.out.println(client.connect().sync().ping());
        }
      }
    }
  }
}
