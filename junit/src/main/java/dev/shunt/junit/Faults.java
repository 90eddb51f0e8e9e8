package dev.shunt.junit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Injects faults for one test. Under {@link WithFaults}, a test and its {@code @BeforeEach} and
 * {@code @AfterEach} methods can take it as a parameter. Any thread may use it.
 *
 * <pre>{@code
 * client.get("a");
 * try (Fault cut = faults.inject("reset:port=" + port)) {
 *   assertEquals("1", client.get("a"));
 * }
 * }</pre>
 *
 * <p>A <i>server</i> below is an address or the name that the application dials, with or without a
 * port: {@code db}, {@code localhost:8080} or {@code 127.0.0.2}. Join several with {@code |}. Each
 * method that returns a {@link Fault} is short for one rule of {@link #inject}.
 */
public final class Faults {
  private final List<Fault> injected = new ArrayList<>();
  private boolean over;
  private boolean countsRequests;

  Faults() {}

  /**
   * Arms rules on this JVM's connections, both open ones and new ones, until the result is closed
   * or the test ends. Offsets, calls and connections count from now.
   *
   * <p>A {@code reset}, {@code eof} or {@code write-error} without a {@code count} is one event,
   * like a server's restart: it spares the connections that are made after it has first fired.
   *
   * @param rules each {@code KIND[:KEY=VALUE]...}, joined by {@code +}, as in the agent's option
   *     {@code faults}: for instance {@code reset:answer=COMMIT} or {@code short-read:read=2}
   * @throws IllegalArgumentException if a rule is malformed
   * @throws IllegalStateException if the test has ended
   */
  public synchronized Fault inject(String rules) {
    requireRunning();
    Fault fault = new Fault(Injection.arm(rules, 0, null));
    injected.add(fault);
    return fault;
  }

  /** The server has gone: its open connections are reset, and new ones are refused. */
  public Fault down(String server) {
    return inject("down:host=" + server);
  }

  /** Nothing moves to or from the server, and connects get no answer. Lifting it loses no byte. */
  public Fault blackhole(String server) {
    return inject("blackhole:host=" + server);
  }

  /**
   * The same between two sets of nodes, whichever of them has dialled.
   *
   * @param some names given to {@link #node}, names of threads, or addresses, joined by {@code |}
   */
  public Fault partition(String some, String others) {
    return inject("partition:from=" + some + ":host=" + others);
  }

  /** Whatever the server sends arrives later by this time. */
  public Fault latency(String server, Duration time) {
    return inject("latency:host=" + server + ":time=" + time.toNanos() + "ns");
  }

  /**
   * Some of the requests to the server meet a reset before it sees them.
   *
   * @param share from 0 to 1
   */
  public Fault flaky(String server, double share) {
    return inject("flaky:host=" + server + ":rate=" + share);
  }

  /** The server's next answer arrives just after its caller has timed out. */
  public Fault late(String server) {
    return inject("late:host=" + server);
  }

  /**
   * The requests that this JVM has sent since the test's method began, the oldest first, also
   * inside TLS. Each is such as {@code POST /pay?id=7}, a statement's SQL, or a Redis command with
   * its key.
   *
   * @param beginning how they begin, in whole words and whatever their case, where {@code *} stands
   *     for any text. Alone, that gives all but logins, settings and pings
   * @throws IllegalStateException if the list might lack some, with the reason
   */
  public List<String> sent(String beginning) {
    return sent("*", beginning);
  }

  /** The same for one server. */
  public synchronized List<String> sent(String server, String beginning) {
    requireRunning();
    return Injection.sent(server, beginning);
  }

  /**
   * Starts a node that lives in this JVM. The threads that it makes belong to a thread group of
   * that name, by which rules know the connections that it dials and the ports on which it listens.
   *
   * @param start creates the node and starts it, on a thread of that group
   * @return what {@code start} has returned
   * @throws Exception what it has thrown
   */
  public static <T> T node(String name, Callable<T> start) throws Exception {
    Injection.prepare();
    FutureTask<T> task = new FutureTask<>(start);
    new Thread(new ThreadGroup(name), task, name).start();
    try {
      return task.get();
    } catch (ExecutionException failed) {
      if (failed.getCause() instanceof Error error) {
        throw error;
      }
      throw failed.getCause() instanceof Exception cause ? cause : failed;
    }
  }

  /** Counts from now on. */
  synchronized void countRequests() {
    countsRequests = true;
    Injection.followRequests(true);
  }

  synchronized boolean countsRequests() {
    return countsRequests;
  }

  private void requireRunning() {
    if (over) {
      throw new IllegalStateException("this Faults belongs to a test that has ended");
    }
  }

  /** Returns all that were injected, and allows no more. */
  synchronized List<Fault> end() {
    if (countsRequests) {
      Injection.followRequests(false);
    }
    over = true;
    return List.copyOf(injected);
  }
}
