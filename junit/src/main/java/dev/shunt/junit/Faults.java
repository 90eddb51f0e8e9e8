package dev.shunt.junit;

import java.util.ArrayList;
import java.util.List;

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
 */
public final class Faults {
  private final List<Fault> injected = new ArrayList<>();
  private boolean over;

  Faults() {}

  /**
   * Arms rules on this JVM's connections, both open ones and new ones, until the result is closed
   * or the test ends. Offsets, calls and connections count from now.
   *
   * <p>A {@code reset}, {@code eof} or {@code write-error} without a {@code count} is one event,
   * like a server's restart: it spares the connections that are made after it has first fired.
   *
   * @param rules each {@code KIND[:KEY=VALUE]...}, joined by {@code +}, as in the agent's option
   *     {@code faults}: for instance {@code stall:port=5432:contains=COMMIT} or {@code
   *     short-read:read=2}
   * @throws IllegalArgumentException if a rule is malformed
   * @throws IllegalStateException if the test has ended
   */
  public synchronized Fault inject(String rules) {
    if (over) {
      throw new IllegalStateException("this Faults belongs to a test that has ended");
    }
    Fault fault = new Fault(Injection.arm(rules, 0, null));
    injected.add(fault);
    return fault;
  }

  /** Returns all that were injected, and allows no more. */
  synchronized List<Fault> end() {
    over = true;
    return List.copyOf(injected);
  }
}
