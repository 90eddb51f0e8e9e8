package dev.shunt.core.options;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The connections that a rule is for. */
public final class Target {
  /** An end of a connection. */
  public enum Side {
    CLIENT,
    SERVER,
    BOTH
  }

  public final @Nullable Nodes host;
  public final @Nullable Nodes from;

  /** Null if a server's end is struck only when its client is in another process. */
  public final @Nullable Side side;

  final @Nullable String connection;
  private final @Nullable PortSet ports;
  private final String process;

  Target(String rule, FaultKind kind, Map<String, Setting> keys) {
    Setting port = keys.get("port");
    ports = port == null ? null : new PortSet(port);
    host = nodes(keys.get("host"));
    from = nodes(keys.get("from"));
    if (kind == FaultKind.PARTITION && host == null && from == null) {
      throw new OptionException(
          "the fault '" + rule + "' needs the nodes to part: give from, host or both");
    }
    process = keys.getOrDefault("process", new Setting("process", "*")).text();
    Setting label = keys.get("connection");
    connection = label == null ? null : connectionLabel(label);
    Setting end = keys.get("side");
    // A label names one end by itself.
    side =
        end != null
            ? end.choice(Side.values())
            : kind.legal || connection != null ? Side.BOTH : null;
  }

  /** Whether it names a port or a node. */
  public boolean isNarrow() {
    return ports != null || host != null || from != null;
  }

  public boolean includesProcess(String name) {
    return ProcessName.matches(process, name);
  }

  /** The label is such as {@code d3}, for the third connection that this process dialled. */
  public boolean includesLabel(String label) {
    return connection == null || connection.equals(label);
  }

  public boolean includesEither(int localPort, int peerPort) {
    return ports == null || ports.containsEither(localPort, peerPort);
  }

  private static @Nullable Nodes nodes(@Nullable Setting setting) {
    return setting == null ? null : new Nodes(setting);
  }

  private static String connectionLabel(Setting setting) {
    if (!setting.text().matches("[ado][1-9][0-9]*")) {
      throw setting.invalid(
          "expected such as d1, the first one dialled, or a2, the second accepted");
    }
    return setting.text();
  }
}
