package dev.shunt.it.applications;

import dev.shunt.it.harness.Sandbox;
import dev.shunt.it.harness.Tool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A server of MySQL on loopback, with its files and its {@code server.sock} in the working
 * directory.
 */
final class MySql {
  private MySql() {}

  /** Returns once it is ready, and has run that SQL. */
  static void start(Sandbox sandbox, int port, String sql) throws Exception {
    Path folder = sandbox.workDir();
    Tool mysqld = new Tool(Path.of(Tool.property("it.mysqld")));
    String data =
        "--no-defaults --user=%s --datadir=%s/data "
            .formatted(System.getProperty("user.name"), folder);
    String serve =
        "--mysqlx=OFF --bind-address=127.0.0.1 --port=%d --socket=%2$s/server.sock --init-file=%2$s/init.sql"
            .formatted(port, folder);
    Files.writeString(folder.resolve("init.sql"), sql + "\n");
    mysqld.run(sandbox, List.of((data + "--initialize-insecure").split(" ", -1)));
    mysqld.start(sandbox, List.of((data + serve).split(" ", -1))).awaitLog("ready for connections");
  }
}
