package dev.shunt.analysis.explain;

import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import org.jspecify.annotations.Nullable;

/**
 * Where a thread was last seen, outside any wait for a socket's input.
 *
 * @param parked whether it has stayed in one wait
 * @param owner holds the lock for which it waits
 * @param stay how long it has been there
 * @param work how long it has been at one request or callback, in which it may have waited many
 *     times
 */
record Sighting(
    Actor actor, boolean parked, Stack stack, @Nullable Actor owner, Age stay, Age work) {
  /**
   * @param isOlder whether it may have begun before the trace did
   */
  record Age(long since, boolean isOlder) {}

  /**
   * @param before the last one, if the thread has made no socket call since, as it would between
   *     two requests
   */
  static Sighting of(Actor actor, TraceRecord note, @Nullable Sighting before) {
    TracedProcess process = actor.process();
    Stack stack = new Stack(process, process.stack(note.value(Values.SIGHTING_STACK)));
    long owner = note.value(Values.SIGHTING_OWNER);
    boolean parked = note.value(Values.SIGHTING_STATE) == Values.STATE_PARKED;
    Age wait =
        new Age(
            note.time - note.value(Values.SIGHTING_LEAST_AGE),
            process.wasAttached() && note.value(Values.SIGHTING_MOST_AGE) < 0);
    Age work =
        before != null
                && ((stack.isServing() && !stack.isServingAside()) || stack.holdsEventLoop())
                && stack.entry().equals(before.stack.entry())
            ? before.work
            : parked || wait.isOlder ? wait : new Age(note.time, false);
    return new Sighting(
        actor,
        parked,
        stack,
        owner == 0 ? null : new Actor(process, owner),
        parked ? wait : work,
        work);
  }

  long since() {
    return stay.since;
  }

  boolean isOlder() {
    return stay.isOlder;
  }

  /** Whether it waits for something that an answer may complete. */
  boolean awaitsAnswer() {
    return parked && (stack.awaitsFuture() || !stack.awaitedProtocols().isEmpty());
  }

  /** Such as {@code app's thread "main" has waited for a future since 0.250 s, in ...}. */
  @Override
  public String toString() {
    String what =
        !parked
            ? " has been at work outside any socket"
            : owner != null
                ? " has waited for a lock"
                : !stack.pool().isEmpty()
                    ? " has waited for a pool"
                    : !stack.awaitedProtocols().isEmpty()
                        ? " has waited for an answer"
                        : stack.awaitsFuture()
                            ? " has waited for a future"
                            : stack.sleeps() ? " has slept" : " has been parked";
    return actor
        + what
        + (isOlder() ? " since before tracing began" : " since " + Words.seconds(since()))
        + stack.place("in");
  }
}
