package dev.shunt.it.bugs;

import java.io.IOException;
import java.util.List;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** Prints some keys, and takes a failure for a miss. It does not check what it gets. */
public final class JedisCache {
  private JedisCache() {}

  public static void main(String[] args) throws IOException {
    Jedis jedis = new Jedis("127.0.0.1", RedisPeer.serve(), 30_000);
    for (String key : List.of("a", "b", "c")) {
      try {
        System.out.println(key + ": " + jedis.get(key));
      } catch (JedisConnectionException miss) {
        System.out.println(key + ": " + miss.getMessage());
      }
    }
  }
}
