package dev.shunt.cli.export;

import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceException;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import dev.shunt.core.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a trace's calls into the packets that would have carried them. */
final class PcapngExport {
  /** Payload is held until its call returns, since only the return tells the path. */
  private static final int MAX_HELD_BYTES = 32 << 20;

  private static final int MAX_PORT = 65535;

  @SuppressWarnings("ArrayRecordComponent") // Chunks are never compared.
  private record Chunk(long offset, byte[] bytes) {}

  private record Endpoints(InetSocketAddress client, InetSocketAddress server) {}

  /** One socket's view of its connection. */
  private static final class End {
    final Direction outbound;
    final List<Chunk> heldSent = new ArrayList<>();
    final List<Chunk> heldReceived = new ArrayList<>();
    boolean inputShut;

    End(Direction outbound) {
      this.outbound = outbound;
    }

    Direction direction(boolean sent) {
      return sent ? outbound : outbound.reverse();
    }

    List<Chunk> held(boolean sent) {
      return sent ? heldSent : heldReceived;
    }
  }

  private final Segments segments;
  private final Map<TracedSocket, End> ends = new HashMap<>();
  private final Map<Endpoints, Direction> latestByEndpoints = new HashMap<>();
  private final Set<TracedSocket> lingersZero = new HashSet<>();
  private long heldBytes;

  private PcapngExport(Segments segments) {
    this.segments = segments;
  }

  static void write(Trace trace, OutputStream out, Progress progress) throws IOException {
    String comment =
        "Made from socket calls: handshakes, acknowledgements and segment boundaries are"
            + " synthesised.";
    PcapngExport export = new PcapngExport(new Segments(new PcapngWriter(out, comment)));
    long start = ChronoUnit.NANOS.between(Instant.EPOCH, trace.start());
    try (Events events = trace.events(progress)) {
      while (events.next()) {
        TracedSocket socket = events.socket();
        if (socket != null && socket.connection() != null) {
          export.segments.advanceTo(start + events.record().time);
          export.accept(socket, events.record());
        }
      }
    }
  }

  private void accept(TracedSocket socket, TraceRecord record) throws IOException {
    if (record.type == RecordType.CONNECTED && !ends.containsKey(socket)) {
      open(socket);
    } else if (record.type == RecordType.SET_OPTION && record.result != Values.THROWN) {
      noteLinger(socket, record.text());
    }
    End end = ends.get(socket);
    if (end == null) {
      return;
    }
    if (record.type == RecordType.DATA) {
      hold(socket, end, record);
    } else if (record.phase == TraceRecord.Phase.RETURN) {
      returned(socket, end, record);
    }
  }

  private void open(TracedSocket socket) throws IOException {
    TracedConnection connection = Objects.requireNonNull(socket.connection());
    InetSocketAddress client = endpoint(connection.clientEndpoint(), socket);
    InetSocketAddress server = endpoint(connection.serverEndpoint(), socket);
    String comment =
        (connection.label() + ": " + name(connection.client()) + " to " + name(connection.server()))
            + (socket.role() == TracedSocket.Role.FOUND ? "; open before tracing began" : "");
    InetSocketAddress shown = unusedEndpoint(client, server, socket);
    if (!shown.equals(client)) {
      comment += "; the client's real port is " + client.getPort();
    }
    Direction up = new Direction(segments, shown, server, connection.client(), connection.server());
    Direction down =
        new Direction(segments, server, shown, connection.server(), connection.client());
    Direction earlier = latestByEndpoints.put(new Endpoints(shown, server), up);
    if (earlier != null) {
      earlier.abandon();
    }
    // Wireshark tells a reused port from a repeated SYN by its sequence number.
    up.handshake(down, connection.number() * 0x9E3779B1, comment);
    if (connection.client() != null) {
      ends.put(connection.client(), new End(up));
    }
    if (connection.server() != null) {
      ends.put(connection.server(), new End(down));
    }
  }

  /** Two containers may use the same endpoints at once, and Wireshark would mix their streams. */
  private InetSocketAddress unusedEndpoint(
      InetSocketAddress client, InetSocketAddress server, TracedSocket socket) throws IOException {
    InetSocketAddress candidate = client;
    for (int tries = 0; tries < MAX_PORT; tries++) {
      Direction user = latestByEndpoints.get(new Endpoints(candidate, server));
      if (user == null || !(user.hasBytesToCome() || user.reverse().hasBytesToCome())) {
        return candidate;
      }
      candidate = new InetSocketAddress(client.getAddress(), candidate.getPort() % MAX_PORT + 1);
    }
    throw new TraceException(socket.process().file(), "more connections at once than ports");
  }

  private void hold(TracedSocket socket, End end, TraceRecord data) throws IOException {
    boolean sent = data.value(Values.STREAM_DIRECTION) == Values.SENT;
    if (end.direction(sent).listensTo(socket)) {
      byte[] bytes = Arrays.copyOf(data.data, data.dataLength);
      end.held(sent).add(new Chunk(data.value(Values.STREAM_OFFSET), bytes));
      heldBytes += bytes.length;
      if (heldBytes > MAX_HELD_BYTES) {
        release(end, sent, "part of a large call, whose last packet tells its path");
      }
    }
  }

  private void release(End end, boolean sent, String comment) throws IOException {
    for (Chunk chunk : end.held(sent)) {
      end.direction(sent).stored(chunk.offset(), chunk.bytes(), comment);
      heldBytes -= chunk.bytes().length;
    }
    end.held(sent).clear();
  }

  private void returned(TracedSocket socket, End end, TraceRecord call) throws IOException {
    Direction inbound = end.direction(false);
    boolean sent = call.type.writes();
    if (call.result == Values.THROWN) {
      if (call.error.contains("Connection reset") || call.error.contains("Broken pipe")) {
        inbound.reset(comment(socket, call));
      }
    } else if ((sent || call.type.reads()) && call.result > 0) {
      if (end.direction(sent).listensTo(socket)) {
        String comment = comment(socket, call);
        release(end, sent, comment);
        end.direction(sent).reached(call.value(Values.IO_OFFSET) + call.result, comment);
      }
    } else if (call.type.reads() && call.result == SocketCalls.END_OF_STREAM && !end.inputShut) {
      inbound.finish(comment(socket, call));
    } else if (call.type == RecordType.SHUTDOWN) {
      if (call.value(Values.ARGUMENT) == SocketCalls.SHUT_READ) {
        end.inputShut = true;
      } else {
        end.outbound.finish(comment(socket, call));
      }
    } else if (call.type == RecordType.CLOSE || call.type == RecordType.PRE_CLOSE) {
      end.inputShut = true;
      if (lingersZero.contains(socket) || inbound.hasUnreadBytes()) {
        end.outbound.reset(comment(socket, call));
      } else {
        end.outbound.finish(comment(socket, call));
      }
    }
  }

  private void noteLinger(TracedSocket socket, String setting) {
    if (setting.equals("SO_LINGER=0")) {
      lingersZero.add(socket);
    } else if (setting.startsWith("SO_LINGER=")) {
      lingersZero.remove(socket);
    }
  }

  /** Without sizes or offsets, since Wireshark's expert summary crawls over unique comments. */
  private static String comment(TracedSocket socket, TraceRecord call) {
    String connection = Objects.requireNonNull(socket.connection()).label();
    return connection + " " + name(socket) + ": " + call.type.label + outcome(call);
  }

  private static String outcome(TraceRecord call) {
    if (call.result == Values.THROWN) {
      return " threw " + Text.printable(call.error);
    }
    if (call.result <= 0) {
      return call.result == SocketCalls.END_OF_STREAM ? " = end of stream" : "";
    }
    long ringBytes = call.value(Values.IO_RING_BYTES);
    return ringBytes == 0
        ? " via tcp"
        : ringBytes < call.result ? " via ring and tcp" : " via ring";
  }

  private static String name(@Nullable TracedSocket socket) {
    return socket == null ? "an untraced process" : Text.printable(socket.process().label());
  }

  private static InetSocketAddress endpoint(String text, TracedSocket socket) throws IOException {
    return Endpoint.parse(text)
        .orElseThrow(
            () ->
                new TraceException(
                    socket.process().file(), "'" + text + "' is not an address and a port"));
  }
}
