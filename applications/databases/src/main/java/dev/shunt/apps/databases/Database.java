package dev.shunt.apps.databases;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server in a temporary folder, which listens on loopback and on a Unix socket there. */
final class Database implements AutoCloseable {
  static final String HOST = "127.0.0.1";
  static final String USER = "postgres";
  static final String NAME = "postgres";

  /** As many as {@code pgbench -i} makes. */
  static final int ACCOUNTS = 100_000;

  private static final Path DEBIAN_POSTGRESQL = Path.of("/usr/lib/postgresql");
  private static final int START_POLLS = 3000;

  final int port;
  final Path socket;
  private final Path folder = Files.createTempDirectory("database-");
  private @Nullable Process server;

  private Database(boolean postgres) throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    socket = folder.resolve(postgres ? ".s.PGSQL." + port : "redis.sock");
  }

  /** Takes {@code postgres} or {@code redis}. */
  static Database start(String kind) throws IOException, InterruptedException {
    Database database = new Database(kind.equals("postgres"));
    try {
      if (kind.equals("postgres")) {
        database.startPostgres();
      } else {
        database.startRedis();
      }
      return database;
    } catch (IOException | InterruptedException failed) {
      database.close();
      throw failed;
    }
  }

  /** Debian keeps PostgreSQL's programs off the path. */
  static String postgresProgram(String name) throws IOException {
    if (!Files.isDirectory(DEBIAN_POSTGRESQL)) {
      return name;
    }
    try (Stream<Path> versions = Files.list(DEBIAN_POSTGRESQL)) {
      return versions
          .map(version -> version.resolve("bin").resolve(name))
          .filter(Files::isExecutable)
          .max(Comparator.naturalOrder())
          .map(Path::toString)
          .orElse(name);
    }
  }

  static void run(List<String> command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command)
            .directory(Path.of("/").toFile())
            .redirectErrorStream(true)
            .start();
    List<String> output = process.inputReader().lines().toList();
    if (process.waitFor() != 0) {
      throw new IOException(command + " failed: " + output);
    }
    showShuntsLines(output);
  }

  @Override
  public void close() throws IOException, InterruptedException {
    if (server != null) {
      server.destroy();
      server.waitFor();
      showShuntsLines(Files.readAllLines(folder.resolve("log")));
    }
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  private static void showShuntsLines(List<String> output) {
    output.stream().filter(line -> line.startsWith("shunt ")).forEach(System.err::println);
  }

  private void startPostgres() throws IOException, InterruptedException {
    String data = folder.resolve("data").toString();
    if (isRoot()) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    run(
        unprivileged(
            postgresProgram("initdb"), "--no-sync", "-A", "trust", "-U", USER, "-D", data));
    launch(
        unprivileged(
            postgresProgram("postgres"),
            "-D",
            data,
            "-h",
            HOST,
            "-p",
            "" + port,
            "-k",
            folder.toString(),
            "-F"),
        "ready to accept");
    run(
        List.of(
            postgresProgram("pgbench"),
            "-i",
            "-I",
            "dtGp",
            "-h",
            HOST,
            "-p",
            "" + port,
            "-U",
            USER,
            NAME));
  }

  private void startRedis() throws IOException, InterruptedException {
    launch(
        List.of(
            "redis-server",
            "--bind",
            HOST,
            "--port",
            "" + port,
            "--unixsocket",
            socket.toString(),
            "--save",
            "",
            "--dir",
            folder.toString()),
        "eady to accept");
  }

  private void launch(List<String> command, String readiness)
      throws IOException, InterruptedException {
    Path log = folder.resolve("log");
    Process started =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    server = started;
    for (int polls = 0; !Files.readString(log).contains(readiness); polls++) {
      if (!started.isAlive() || polls == START_POLLS) {
        throw new IOException(command + " did not start: " + Files.readString(log));
      }
      Thread.sleep(10);
    }
  }

  /** PostgreSQL refuses to run as root. */
  private List<String> unprivileged(String... command) throws IOException {
    List<String> words =
        new ArrayList<>(
            isRoot()
                ? List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups")
                : List.of());
    String library = System.getenv("LD_PRELOAD");
    if (library != null) {
      // That user may not be able to read it where it lies.
      Path copy =
          Files.copy(
              Path.of(library), folder.resolve("libshunt.so"), StandardCopyOption.REPLACE_EXISTING);
      words.addAll(0, List.of("env", "LD_PRELOAD=" + copy));
    }
    words.addAll(List.of(command));
    return words;
  }

  private static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }
}
