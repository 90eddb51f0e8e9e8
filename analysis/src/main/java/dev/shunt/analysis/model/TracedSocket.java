package dev.shunt.analysis.model;

import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One socket of one process, with its totals. */
public final class TracedSocket {
  /** What became of it. */
  public enum Role {
    /** It never listened or connected. */
    UNCONNECTED,
    LISTENER,
    DIALLED,
    ACCEPTED,
    /** It was connected before tracing began, so its offsets count from then. */
    FOUND
  }

  /** One direction's totals. */
  public static final class Totals {
    private long bytes;
    private long ringBytes;
    private long calls;

    public long bytes() {
      return bytes;
    }

    public long ringBytes() {
      return ringBytes;
    }

    /** Calls that moved bytes. */
    public long calls() {
      return calls;
    }
  }

  private final TracedProcess process;
  private final long id;
  private final Totals sent = new Totals();
  private final Totals received = new Totals();

  private Role role = Role.UNCONNECTED;
  private String local = "";
  private String peer = "";
  private String pairing = "";
  private long stack;
  private long connectedAt;
  private long closedAt;
  private boolean closed;

  /** Whether it is known to be a server's end. */
  boolean serves;

  @Nullable TracedConnection connection;

  TracedSocket(TracedProcess process, long id) {
    this.process = process;
    this.id = id;
  }

  public TracedProcess process() {
    return process;
  }

  public long id() {
    return id;
  }

  public Role role() {
    return role;
  }

  /** Such as {@code 127.0.0.1:80}; empty if it was never bound. */
  public String local() {
    return local;
  }

  /** Known from the first connect on, even one that failed. */
  public String peer() {
    return peer;
  }

  /** Null unless it was connected. */
  public @Nullable TracedConnection connection() {
    return connection;
  }

  /** Null if the other end was not traced. */
  public @Nullable TracedSocket otherEnd() {
    return connection == null
        ? null
        : connection.client() == this ? connection.server() : connection.client();
  }

  public boolean isClient() {
    return connection != null && connection.client() == this;
  }

  /** False if either end was connected before its tracing began. */
  public boolean sharesOffsetsWithOtherEnd() {
    TracedSocket other = otherEnd();
    return other != null && role != Role.FOUND && other.role != Role.FOUND;
  }

  public Totals sent() {
    return sent;
  }

  public Totals received() {
    return received;
  }

  /** The last note on pairing; empty if there was none. */
  public String pairing() {
    return pairing;
  }

  /** Where the application connected or accepted it, innermost frame first. */
  public List<String> stack() {
    return process.stack(stack);
  }

  public long connectedTime() {
    return connectedAt + process.clockShift;
  }

  /** {@link Long#MAX_VALUE} if it was never closed. */
  public long closedTime() {
    return closed ? closedAt + process.clockShift : Long.MAX_VALUE;
  }

  boolean isConnected() {
    return role != Role.UNCONNECTED && role != Role.LISTENER;
  }

  void index(TraceRecord record) {
    switch (record.type) {
      case BIND -> local = record.text();
      case LISTEN, ACCEPT -> role = Role.LISTENER;
      case CONNECT -> {
        peer = record.text();
        stack = record.value(Values.CONNECT_STACK);
      }
      case PAIRING -> pairing = record.text();
      case CONNECTED -> connected(record);
      case CLOSE, PRE_CLOSE -> {
        closedAt = closed ? closedAt : record.time;
        closed = true;
      }
      case READ, SCATTER -> count(received, record);
      case WRITE, GATHER, TRANSFER -> count(sent, record);
      default -> {}
    }
  }

  private void connected(TraceRecord record) {
    String endpoints = record.text();
    local = endpoints.substring(0, Math.max(0, endpoints.indexOf(' ')));
    peer = endpoints.substring(endpoints.indexOf(' ') + 1);
    long code = record.value(Values.CONNECTED_ROLE);
    role =
        code == Values.ROLE_DIALLED
            ? Role.DIALLED
            : code == Values.ROLE_ACCEPTED ? Role.ACCEPTED : Role.FOUND;
    stack = record.value(Values.CONNECTED_STACK);
    serves = role == Role.ACCEPTED || record.value(Values.CONNECTED_SERVES) != 0;
    connectedAt = record.time;
  }

  private static void count(Totals totals, TraceRecord record) {
    if (record.phase == TraceRecord.Phase.RETURN && record.result > 0) {
      totals.bytes += record.result;
      totals.ringBytes += record.value(Values.IO_RING_BYTES);
      totals.calls++;
    }
  }
}
