package dev.shunt.cli.stat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the Unix socket on which the server of a TCP port listens too, in this network namespace.
 */
final class UnixListeners {
  private static final String TCP_LISTENING = "0A";
  private static final String UNIX_LISTENING = "00010000";
  private static final String UNIX_STREAM = "0001";

  /** These give the same data on each socket that they listen on. */
  private static final Set<String> SAME_EVERYWHERE = Set.of("redis-server", "valkey-server");

  private record TcpListener(int user, String inode) {}

  private record UnixListener(String inode, String path) {}

  private final Path proc;
  private final Map<Integer, Optional<String>> known = new HashMap<>();
  private final Map<Integer, Boolean> foreign = new HashMap<>();
  private @Nullable Processes processes;

  UnixListeners(Path proc) {
    this.proc = proc;
  }

  /** Empty unless one socket is shown to lead to the very server that has the port. */
  Optional<String> besidePort(int port) {
    return known.computeIfAbsent(port, this::search);
  }

  /** Whether something listens on the port that is no JVM of this user's. */
  boolean isForeignServer(int port) {
    return foreign.computeIfAbsent(port, this::findsNoJvm);
  }

  private boolean findsNoJvm(int port) {
    try {
      List<TcpListener> listeners = tcpListeners(port);
      return !listeners.isEmpty()
          && listeners.stream()
              .flatMap(listener -> processes().holding(link(listener.inode())).stream())
              .noneMatch(UnixListeners::isJvm);
    } catch (IOException unreadable) {
      return false;
    }
  }

  private static boolean isJvm(Processes.Entry process) {
    return process.open().stream().anyMatch(name -> name.endsWith("/lib/modules"));
  }

  private Optional<String> search(int port) {
    try {
      // A rule covers every address, so they must all be one server's.
      List<Optional<Processes.Entry>> servers =
          tcpListeners(port).stream().map(this::serverOf).distinct().toList();
      Optional<Processes.Entry> server = servers.size() == 1 ? servers.get(0) : Optional.empty();
      if (server.isEmpty() || isJvm(server.get())) {
        return Optional.empty();
      }
      List<String> paths =
          socketsOf(server.get()).stream()
              .filter(path -> serves(server.get(), path, port))
              .toList();
      return paths.size() == 1 ? Optional.of(paths.get(0)) : Optional.empty();
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  /** Another user's descriptors are hidden, but an account with one server leaves no choice. */
  private Optional<Processes.Entry> serverOf(TcpListener listener) {
    return processes()
        .holding(link(listener.inode()))
        .or(
            () ->
                processes()
                    .aloneUnder(listener.user())
                    .filter(hidden -> listener.user() != 0 && hidden.open().isEmpty()));
  }

  /** Where two servers have bound one path, the file leads only to the later. */
  private List<String> socketsOf(Processes.Entry server) throws IOException {
    List<UnixListener> all = unixListeners();
    List<String> paths = all.stream().map(UnixListener::path).toList();
    return all.stream()
        .filter(unix -> Collections.frequency(paths, unix.path()) == 1 && owns(server, unix))
        .map(UnixListener::path)
        .toList();
  }

  private static boolean owns(Processes.Entry server, UnixListener unix) {
    try {
      int account = (Integer) Files.getAttribute(Path.of(unix.path()), "unix:uid");
      return server.open().isEmpty()
          ? server.user().equals(Integer.toUnsignedString(account))
          : server.open().contains(link(unix.inode()));
    } catch (IOException | InvalidPathException unreachable) {
      return false;
    }
  }

  /** A server's socket may as well be for its administrators, or for another of its ports. */
  private static boolean serves(Processes.Entry server, String path, int port) {
    return SAME_EVERYWHERE.contains(server.program())
        || Pattern.compile("(?<!\\d)" + port + "(?!\\d)[^/]*$").matcher(path).find();
  }

  private Processes processes() {
    if (processes == null) {
      processes = new Processes(proc);
    }
    return processes;
  }

  private List<TcpListener> tcpListeners(int port) throws IOException {
    List<TcpListener> found = new ArrayList<>();
    for (String table : List.of("tcp", "tcp6")) {
      // sl, local address, peer, state, queues, timer, retransmits, uid, timeout, inode
      for (String[] row : rows(table, 11)) {
        if (row[3].equals(TCP_LISTENING) && row[1].endsWith(":%04X".formatted(port))) {
          found.add(new TcpListener(Integer.parseUnsignedInt(row[7]), row[9]));
        }
      }
    }
    return found;
  }

  private List<UnixListener> unixListeners() throws IOException {
    // number, references, protocol, flags, type, state, inode, path
    return rows("unix", 8).stream()
        .filter(
            row ->
                row[3].equals(UNIX_LISTENING)
                    && row[4].equals(UNIX_STREAM)
                    && row[7].startsWith("/"))
        .map(row -> new UnixListener(row[6], row[7]))
        .toList();
  }

  /** Those with so many columns, of which the last takes the rest of the line. */
  private List<String[]> rows(String table, int columns) throws IOException {
    Path file = proc.resolve("self/net").resolve(table);
    String text =
        Files.exists(file) ? new String(Files.readAllBytes(file), StandardCharsets.UTF_8) : "";
    return text.lines()
        .skip(1)
        .map(line -> line.strip().split(" +", columns))
        .filter(row -> row.length == columns)
        .toList();
  }

  private static String link(String inode) {
    return "socket:[" + inode + "]";
  }
}
