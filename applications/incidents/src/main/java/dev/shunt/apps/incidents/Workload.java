package dev.shunt.apps.incidents;

import com.zaxxer.hikari.HikariDataSource;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.TlsChannelCredentials;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/**
 * {@code CLIENT PORT THREADS CHANGED}: the same requests in every run, but for one value in that of
 * the number CHANGED.
 */
public final class Workload {
  private static final int REQUESTS = 400;

  private interface Client {
    void ask(int number, String value) throws Exception;
  }

  private Workload() {}

  public static void main(String[] arguments) throws Exception {
    Client client = connect(arguments[0], arguments[1]);
    int changed = Integer.parseInt(arguments[3]);
    List<Callable<Boolean>> requests =
        IntStream.range(0, REQUESTS)
            .<Callable<Boolean>>mapToObj(
                number ->
                    () -> {
                      client.ask(number, (number == changed ? "itam " : "item ") + number);
                      return true;
                    })
            .toList();
    for (Future<Boolean> done :
        Executors.newFixedThreadPool(Integer.parseInt(arguments[2])).invokeAll(requests)) {
      done.get();
    }
    System.exit(0);
  }

  private static Client connect(String name, String port) {
    return switch (name) {
      case "grpc", "grpcs" -> {
        ManagedChannel channel =
            Stock.connect(
                port,
                name.equals("grpc")
                    ? InsecureChannelCredentials.create()
                    : TlsChannelCredentials.create());
        yield (number, value) -> Stock.call(channel, Stock.COUNT, value);
      }
      case "redis" -> {
        RedisCommands<String, String> redis =
            RedisClient.create("redis://" + Web.HOST + ":" + port).connect().sync();
        yield (number, value) -> redis.set("key:" + number, value);
      }
      case "mysql" ->
          sql(
              "jdbc:mysql://"
                  + Web.HOST
                  + ":"
                  + port
                  + "/?user=root&useServerPrepStmts=true&cachePrepStmts=true&sslMode=DISABLED");
      default -> sql(Errands.postgres(port));
    };
  }

  private static Client sql(String url) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    return (number, value) -> {
      try (Connection connection = pool.getConnection();
          PreparedStatement statement =
              connection.prepareStatement("SELECT 2 * ?, 1.5, upper(?)")) {
        statement.setInt(1, number);
        statement.setString(2, value);
        statement.execute();
      }
    };
  }
}
