package dev.shunt.analysis.explain;

import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.protocol.Protocol;
import dev.shunt.analysis.request.Request;
import dev.shunt.core.text.Frames;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A thread's frames, innermost first, and what they tell of its business. */
final class Stack {
  private static final int UNKNOWN = -2;
  private static final Pattern SERVER =
      Pattern.compile(
          "(javax|jakarta)\\.servlet\\.|sun\\.net\\.httpserver\\.ServerImpl\\$Exchange|io\\.grpc\\.stub\\.ServerCalls"
              + "|org\\.eclipse\\.jetty\\.server\\.Server\\.handle|org\\.apache\\.coyote\\.|io\\.undertow\\.server\\.Connectors"
              + "|io\\.helidon\\.webserver\\.http|org\\.glassfish\\.jersey\\.server\\.ServerRuntime");
  private static final Pattern EVENT_LOOP =
      Pattern.compile(
          "(Nio|Epoll|KQueue|IOUring|SingleThreadIo)EventLoop\\.run|IOReactor\\.execute|\\$SelectorManager\\.run|xnio\\.nio\\.WorkerThread\\.run");
  private static final Pattern POOL =
      Pattern.compile(
          "^[\\w.]*(?<!Thread|ForkJoin|Worker|Executor|Buffer)(Pool|DataSource)\\w*(\\$\\w+)*\\.\\w+\\(");
  private static final Pattern BORROWS =
      Pattern.compile("\\.(borrow|acquire|lease|check[oO]ut|get|take)\\w*\\(");
  private static final Pattern FUTURE =
      Pattern.compile("Future\\w*\\.(get|join)\\(|\\.blockingGet\\(");

  /** The methods in which a client's caller waits for one answer, while another thread reads. */
  private static final Map<Pattern, Set<Protocol>> CALLS =
      Map.of(
          Pattern.compile(
              "HttpClientImpl\\.send\\(|HttpResponseInputStream\\.read\\(|jetty\\.client\\.[\\w.]*HttpRequest\\.send\\(|okhttp3\\.[\\w.]*RealCall\\.execute\\("),
          Set.of(Protocol.HTTP, Protocol.HTTP2),
          Pattern.compile("ClientCalls\\.blocking\\w*UnaryCall\\("),
          Set.of(Protocol.GRPC, Protocol.HTTP2),
          Pattern.compile(
              "lettuce\\.[\\w.]*(FutureSyncInvocationHandler|AsyncCommand\\.await)|redisson\\.[\\w.]*CommandAsyncService\\.get\\("),
          Set.of(Protocol.REDIS));

  private final TracedProcess process;
  private final List<String> frames;

  // Many requests may be compared with many threads, so these are found once.
  private int own = UNKNOWN;
  private @Nullable Boolean serving;
  private @Nullable Boolean future;
  private @Nullable Set<Protocol> awaited;

  Stack(TracedProcess process, List<String> frames) {
    this.process = process;
    this.frames = frames;
  }

  static Stack of(Request request) {
    return new Stack(request.socket().process(), request.stack());
  }

  boolean hasLine() {
    return own() >= 0;
  }

  /** Such as {@code , in a.B.c(B.java:7), called from ...}; empty if no frame is the user's. */
  String place(String preposition) {
    return process
        .ownCode()
        .withCaller(frames)
        .map(line -> ", " + preposition + " " + line)
        .orElse("");
  }

  /** The user's outermost method, which tells one kind of work from another. */
  String entry() {
    for (int i = frames.size() - 1; i >= 0; i--) {
      if (process.ownCode().in(frames.subList(i, i + 1)).isPresent()) {
        return frames.get(i).replaceFirst("\\(.*", "");
      }
    }
    return "";
  }

  /** Whether it is in the method in which the other has its line. */
  boolean isWithin(Stack other) {
    return other.hasLine()
        && passesThrough(Set.of(other.frames.get(other.own()).replaceFirst("\\(.*", "(")));
  }

  /** Whether a server has called the user's code. */
  boolean isServing() {
    serving = serving != null ? serving : Boolean.valueOf(anyMatches(beneath(), SERVER));
    return serving;
  }

  /** Whether it does so on a thread which leaves reading and writing to others. */
  boolean isServingAside() {
    return beneath().stream().anyMatch(frame -> frame.startsWith("io.grpc."));
  }

  /** Whether an event loop has called the user's code. */
  boolean holdsEventLoop() {
    return anyMatches(beneath(), EVENT_LOOP);
  }

  /** Whether the user's code has got here through a library, and not by using a socket itself. */
  boolean isInLibrary() {
    return above().stream()
        .anyMatch(frame -> !Frames.isJdks(frame) || frame.startsWith("sun.net.www."));
  }

  boolean sleeps() {
    return !frames.isEmpty() && frames.get(0).contains("Thread.sleep");
  }

  boolean awaitsFuture() {
    future = future != null ? future : Boolean.valueOf(anyMatches(above(), FUTURE));
    return future;
  }

  /** The protocols of the client whose answer it awaits; none if it is not in such a call. */
  Set<Protocol> awaitedProtocols() {
    awaited =
        awaited != null
            ? awaited
            : CALLS.entrySet().stream()
                .filter(call -> anyMatches(above(), call.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(Set.of());
    return awaited;
  }

  /** Whether it is in a library's method for a command that is meant to wait. */
  boolean isInWaitingCommand() {
    return (hasLine() ? above() : frames)
        .stream()
            .map(frame -> frame.replaceFirst("\\(.*", ""))
            .anyMatch(
                method ->
                    Protocol.hasWaitingCommand(method.substring(method.lastIndexOf('.') + 1)));
  }

  /** How the frames of the pool from which it borrows begin; none if it is not in a pool. */
  Set<String> pool() {
    Set<String> marks = new TreeSet<>();
    for (String frame : above()) {
      if (!Frames.isJdks(frame) && POOL.matcher(frame).find()) {
        marks.add(frame.replaceFirst("^((?:[a-z]\\w*\\.){1,3}).*", "$1"));
      }
    }
    String line = hasLine() ? frames.get(own()) : "";
    if (POOL.matcher(line).find() && BORROWS.matcher(line).find()) {
      marks.add(line.replaceFirst("[.$][\\w$]+\\(.*", ""));
    }
    return marks;
  }

  boolean passesThrough(Set<String> marks) {
    return frames.stream().anyMatch(frame -> marks.stream().anyMatch(frame::startsWith));
  }

  private int own() {
    own = own != UNKNOWN ? own : process.ownCode().in(frames).map(frames::indexOf).orElse(-1);
    return own;
  }

  private List<String> above() {
    return frames.subList(0, Math.max(0, own()));
  }

  private List<String> beneath() {
    return hasLine() ? frames.subList(own(), frames.size()) : List.of();
  }

  private static boolean anyMatches(List<String> frames, Pattern pattern) {
    return frames.stream().anyMatch(frame -> pattern.matcher(frame).find());
  }
}
