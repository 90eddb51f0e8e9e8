package dev.shunt.analysis.model;

import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.UnaryOperator;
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

  /** One direction's totals. Only calls that moved bytes count. */
  public record Totals(long bytes, long ringBytes, long calls) {}

  private static final int TLS_HANDSHAKE = 0x16;
  private static final int TLS_ENCRYPTED = 0x17;
  private static final int TLS_VERSION = 3;
  private static final int TLS_HEADER = 5;
  private static final long NEVER = Long.MAX_VALUE;

  // A trace can have hundreds of thousands of sockets, so this is one flat object.
  private final TracedProcess process;
  private final long id;
  private long sentBytes;
  private long sentRingBytes;
  private long sentCalls;
  private long receivedBytes;
  private long receivedRingBytes;
  private long receivedCalls;

  /** By direction; null if the trace has none. */
  private long @Nullable [] plaintextBytes;

  private long tlsSince = NEVER;
  private char opening;
  private Role role = Role.UNCONNECTED;
  private String local = "";
  private String peer = "";
  private String pairing = "";
  private long stack;
  private long connectedAt;
  private long closedAt = NEVER;

  /** The place of its last record among its process's. */
  long lastRecord;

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
    return new Totals(sentBytes, sentRingBytes, sentCalls);
  }

  public Totals received() {
    return new Totals(receivedBytes, receivedRingBytes, receivedCalls);
  }

  public boolean speaksTls() {
    return tlsSince != NEVER || hasPlaintext();
  }

  /** Whether the bytes that moved at this time are TLS's. A protocol may begin without it. */
  public boolean isEncryptedAt(long time) {
    return tlsSince == NEVER ? hasPlaintext() : time >= tlsSince + process.clockShift;
  }

  /** Whether the trace holds what passed through its TLS. */
  public boolean hasPlaintext() {
    return plaintextBytes != null;
  }

  /** Whether it speaks TLS, and only the ciphertext is on record. */
  public boolean isOpaque() {
    return speaksTls() && !hasPlaintext();
  }

  /** The length of what the application sent or received: inside TLS if that is on record. */
  public long contentBytes(boolean sent) {
    if (plaintextBytes != null) {
      return plaintextBytes[sent ? Values.SENT : Values.RECEIVED];
    }
    return sent ? sentBytes : receivedBytes;
  }

  /** The first two bytes that it sent; 0 if they are not on record. */
  public int opening() {
    return opening;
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
    return closedAt == NEVER ? NEVER : closedAt + process.clockShift;
  }

  boolean isConnected() {
    return role != Role.UNCONNECTED && role != Role.LISTENER;
  }

  /**
   * @param texts gives one copy of each text, since endpoints repeat
   */
  void index(TraceRecord record, UnaryOperator<String> texts) {
    switch (record.type) {
      case BIND -> local = record.text();
      case LISTEN, ACCEPT -> role = Role.LISTENER;
      case CONNECT -> {
        peer = texts.apply(record.text());
        stack = record.value(Values.CONNECT_STACK);
      }
      case PAIRING -> pairing = texts.apply(record.text());
      case CONNECTED -> connected(record, texts);
      case CLOSE, PRE_CLOSE -> closedAt = Math.min(closedAt, record.time);
      case READ, SCATTER, WRITE, GATHER, TRANSFER -> count(record);
      case DATA -> glance(record);
      case PLAINTEXT -> {
        plaintextBytes = plaintextBytes == null ? new long[2] : plaintextBytes;
        plaintextBytes[
                record.value(Values.STREAM_DIRECTION) == Values.SENT
                    ? Values.SENT
                    : Values.RECEIVED] +=
            Math.max(0, Math.min(Values.BLOCK_SIZE, record.value(Values.DIGEST_LENGTH)));
      }
      default -> {}
    }
  }

  private void connected(TraceRecord record, UnaryOperator<String> texts) {
    String endpoints = record.text();
    local = texts.apply(endpoints.substring(0, Math.max(0, endpoints.indexOf(' '))));
    peer = texts.apply(endpoints.substring(endpoints.indexOf(' ') + 1));
    long code = record.value(Values.CONNECTED_ROLE);
    role =
        code == Values.ROLE_DIALLED
            ? Role.DIALLED
            : code == Values.ROLE_ACCEPTED ? Role.ACCEPTED : Role.FOUND;
    stack = record.value(Values.CONNECTED_STACK);
    serves = role == Role.ACCEPTED || record.value(Values.CONNECTED_SERVES) != 0;
    connectedAt = record.time;
  }

  private void count(TraceRecord record) {
    if (record.phase != TraceRecord.Phase.RETURN || record.result <= 0) {
      return;
    }
    if (record.type.writes()) {
      sentBytes += record.result;
      sentRingBytes += record.value(Values.IO_RING_BYTES);
      sentCalls++;
    } else {
      receivedBytes += record.result;
      receivedRingBytes += record.value(Values.IO_RING_BYTES);
      receivedCalls++;
    }
  }

  private void glance(TraceRecord data) {
    long offset = data.value(Values.STREAM_OFFSET);
    for (int i = 0;
        data.value(Values.STREAM_DIRECTION) == Values.SENT
            && i < data.dataLength
            && offset >= 0
            && offset + i < 2;
        i++) {
      opening = (char) (opening << 8 | (data.data[i] & 0xFF));
    }
    if (tlsSince == NEVER
        && data.dataLength > 1
        && data.data[1] == TLS_VERSION
        && beginsTls(data, offset)) {
      tlsSince = data.time;
    }
  }

  /** Away from the stream's start, it takes a hello, or on a socket found open, whole records. */
  private boolean beginsTls(TraceRecord data, long offset) {
    ByteBuffer bytes = ByteBuffer.wrap(data.data, 0, data.dataLength);
    if (bytes.get(0) == TLS_HANDSHAKE) {
      return offset == 0
          || (data.dataLength > TLS_HEADER + Integer.BYTES
              && bytes.getInt(TLS_HEADER) == (1 << 24 | (bytes.getChar(3) - Integer.BYTES)));
    }
    int at = 0;
    while (role == Role.FOUND
        && at + TLS_HEADER <= data.dataLength
        && bytes.get(at) == TLS_ENCRYPTED
        && bytes.get(at + 1) == TLS_VERSION) {
      at += TLS_HEADER + bytes.getChar(at + 3);
    }
    return at == data.dataLength;
  }
}
