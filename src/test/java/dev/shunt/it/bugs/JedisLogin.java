package dev.shunt.it.bugs;

import java.io.IOException;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.JedisPoolConfig;
import redis.clients.jedis.exceptions.JedisException;

/** Borrows a connection from a pool that logs in, and closes all that it is given. */
public final class JedisLogin {
  private JedisLogin() {}

  public static void main(String[] args) throws IOException {
    JedisPoolConfig config = new JedisPoolConfig();
    config.setJmxEnabled(false);
    try (JedisPool pool = new JedisPool(config, "127.0.0.1", RedisPeer.serve(), 30_000, "made-up");
        Jedis jedis = pool.getResource()) {
      System.out.println(jedis.get("a"));
    } catch (JedisException failure) {
      System.out.println(failure.getMessage());
    }
  }
}
