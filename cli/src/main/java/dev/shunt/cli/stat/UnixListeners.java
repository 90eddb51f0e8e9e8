package dev.shunt.cli.stat;

import dev.shunt.core.OpenFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Finds the Unix socket on which the server of a TCP port listens too, in this network namespace.
 */
final class UnixListeners {
  private static final String TCP_LISTENING = "0A";
  private static final String UNIX_LISTENING = "00010000";
  private static final String UNIX_STREAM = "0001";

  private record TcpListener(int user, String inode) {}

  private record UnixListener(String inode, String path) {}

  private final Path proc;
  private final Map<Integer, Optional<String>> known = new HashMap<>();
  private final Map<Integer, Boolean> foreign = new HashMap<>();

  UnixListeners(Path proc) {
    this.proc = proc;
  }

  /** Empty if the server is a JVM, or if no one socket is clearly its own. */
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
          && listeners.stream().noneMatch(server -> isJvm(filesOfOwner(server)));
    } catch (IOException unreadable) {
      return false;
    }
  }

  /** None if the process is another user's. */
  private Collection<String> filesOfOwner(TcpListener server) {
    for (String pid : Objects.requireNonNullElse(proc.toFile().list(), new String[0])) {
      Collection<String> open =
          Character.isDigit(pid.charAt(0)) ? OpenFiles.of(proc.resolve(pid)).values() : List.of();
      if (open.contains(link(server.inode()))) {
        return open;
      }
    }
    return List.of();
  }

  private static boolean isJvm(Collection<String> open) {
    return open.stream().anyMatch(name -> name.endsWith("/lib/modules"));
  }

  private Optional<String> search(int port) {
    try {
      for (TcpListener server : tcpListeners(port)) {
        List<String> paths = socketsOf(server).stream().map(UnixListener::path).distinct().toList();
        Pattern number = Pattern.compile("(?<!\\d)" + port + "(?!\\d)[^/]*$");
        Optional<String> named =
            paths.stream().filter(path -> number.matcher(path).find()).findFirst();
        if (named.isPresent() || paths.size() == 1) {
          return named.or(() -> Optional.of(paths.get(0)));
        }
      }
    } catch (IOException unreadable) {
      // Then there is no hint.
    }
    return Optional.empty();
  }

  /**
   * Another user's descriptors are hidden. A server with an account of its own is then known by the
   * owner of its socket's file.
   */
  private List<UnixListener> socketsOf(TcpListener server) throws IOException {
    List<UnixListener> all = unixListeners();
    Collection<String> open = filesOfOwner(server);
    if (!open.isEmpty()) {
      return all.stream()
          .filter(
              unix ->
                  !isJvm(open) && open.contains(link(unix.inode())) && ownerOf(unix.path()) >= 0)
          .toList();
    }
    return all.stream()
        .filter(unix -> server.user() != 0 && ownerOf(unix.path()) == server.user())
        .toList();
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

  /** Negative if this user cannot reach the file. */
  private static int ownerOf(String path) {
    try {
      return (Integer) Files.getAttribute(Path.of(path), "unix:uid");
    } catch (IOException | InvalidPathException unreachable) {
      return -1;
    }
  }

  private static String link(String inode) {
    return "socket:[" + inode + "]";
  }
}
