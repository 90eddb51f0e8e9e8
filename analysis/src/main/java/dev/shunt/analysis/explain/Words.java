package dev.shunt.analysis.explain;

import static dev.shunt.analysis.Plural.count;

import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.model.TracedSocket.Role;
import dev.shunt.analysis.request.Durations;
import dev.shunt.analysis.request.Request;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The phrases of which findings are made. */
public final class Words {
  private static final int FRAMES_SHOWN = 2;

  private Words() {}

  static String seconds(long nanos) {
    return String.format(Locale.ROOT, "%.3f s", nanos / 1e9);
  }

  /** Such as {@code 0.3 ms} or {@code 12 s}. */
  public static String span(long nanos) {
    double value = nanos / (nanos < 1_000_000_000 ? 1e6 : 1e9);
    return BigDecimal.valueOf(value)
            .round(new MathContext(value < 100 ? 2 : 6))
            .setScale(value < 10 ? 3 : 0, RoundingMode.HALF_UP)
            .stripTrailingZeros()
            .toPlainString()
        + (nanos < 1_000_000_000 ? " ms" : " s");
  }

  /** Such as {@code 127.0.0.1:5432 on c1}. */
  static String peer(TracedSocket socket) {
    TracedSocket other = socket.otherEnd();
    return (other == null ? socket.peer() : other.process().label())
        + " on "
        + Objects.requireNonNull(socket.connection()).label();
  }

  /** Who sent what to whom, and from where. */
  static String request(Request request) {
    return request(
        request, new Actor(request.socket().process(), request.thread()), Stack.of(request));
  }

  /** The same, for the thread that waits for it. */
  static String request(Request request, Actor actor, Stack stack) {
    TracedSocket socket = request.socket();
    return socket.isClient()
        ? actor + " sent " + request.quotedName() + " to " + peer(socket) + stack.place("from")
        : actor + " received " + request.quotedName() + " from " + peer(socket);
  }

  static String history(Durations answers) {
    return "of "
        + count(answers.count(), "answer")
        + ", the slowest began after "
        + span(answers.longest());
  }

  /** Such as {@code c1, c2 and 7 more}. */
  static String some(List<String> names, int most) {
    return String.join(", ", names.subList(0, Math.min(most, names.size())))
        + (names.size() > most ? " and " + (names.size() - most) + " more" : "");
  }

  static String shortWrite(Call write) {
    return "a write took only "
        + write.result()
        + " of its "
        + bytes(write.length())
        + ", and the rest was never sent: "
        + did(write);
  }

  static String bytes(long count) {
    return count(count, "byte");
  }

  /** Such as {@code client's thread "main" has been in read on c1 since 0.250 s}. */
  static String waiting(Wait wait, @Nullable End end) {
    String call =
        wait.call()
            + (wait.length() > 0 ? " of " + bytes(wait.length()) : "")
            + (end == null ? "" : " on " + end.label());
    if (end != null && end.socket.role() == Role.LISTENER) {
      call = call.replace("read", "accept");
    } else if (end != null && end.socket.role() == Role.UNCONNECTED) {
      call = call.replace("write", "connect");
    }
    String since = " since " + seconds(wait.since());
    return switch (wait.style()) {
      case ASYNCHRONOUS -> wait.actor().process().label() + " has had " + call + " pending" + since;
      case FOUND_BLOCKED ->
          wait.actor()
              + (" was already in " + call + " when tracing began at " + seconds(wait.since()))
              + place(wait.actor().process(), wait.stack());
      case BLOCKED, WATCHING ->
          wait.repeats() > 0
              ? wait.actor() + " has been repeating " + call + since
              : wait.actor() + " has been in " + call + since;
    };
  }

  /** Such as {@code at 0.250 s, client's thread "main" wrote 8 bytes at offset 16}. */
  static String did(Call call) {
    String start = "at " + seconds(call.time()) + ", " + call.actor();
    String name = call.type().label;
    if (call.result() == Values.THROWN) {
      return start + " called " + name + ", which threw " + call.error();
    }
    if (!call.type().reads() && !call.type().writes()) {
      return start + " called " + name.replace("pre-", "");
    }
    String offset = " at offset " + call.offset();
    if (call.result() > 0) {
      return start + (call.type().reads() ? " read " : " wrote ") + bytes(call.result()) + offset;
    }
    return start
        + (" tried to " + (call.type().reads() ? "read " : "write ") + bytes(call.length()))
        + offset
        + (call.result() == SocketCalls.WOULD_BLOCK
            ? ", which would have blocked"
            : call.result() == SocketCalls.END_OF_STREAM ? ", and found the stream ended" : "");
  }

  static String totals(End end) {
    return (end.owner() + " has sent " + bytes(end.sent) + " and read " + bytes(end.received))
        + (" on " + end.label())
        + (end.socket.role() == Role.FOUND ? " since tracing began" : "");
  }

  static String origin(End end) {
    String start = end.owner() + " ";
    String endpoints = " (" + end.socket.local() + ")";
    return switch (end.socket.role()) {
      case DIALLED ->
          start
              + "opened "
              + end.label()
              + " to "
              + end.socket.peer()
              + place(end.process(), end.socket.stack());
      case ACCEPTED -> start + "accepted " + end.label() + place(end.process(), end.socket.stack());
      case UNCONNECTED -> start + "dialled" + place(end.process(), end.socket.stack());
      default -> start + "had " + end.label() + endpoints + " open before tracing began";
    };
  }

  static List<TracedConnection> connections(List<End> ends) {
    return ends.stream()
        .<TracedConnection>mapMulti(
            (end, found) -> {
              TracedConnection connection = end.socket.connection();
              if (connection != null) {
                found.accept(connection);
              }
            })
        .distinct()
        .toList();
  }

  private static String place(TracedProcess process, List<String> stack) {
    String frames = String.join(", called from ", process.ownCode().excerpt(stack, FRAMES_SHOWN));
    return frames.isEmpty() ? "" : ", in " + frames;
  }
}
