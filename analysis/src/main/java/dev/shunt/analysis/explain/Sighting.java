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
 * @param since from when it is known to have been there
 * @param isOlder whether it was there before the trace began
 */
record Sighting(
    Actor actor, boolean parked, Stack stack, @Nullable Actor owner, long since, boolean isOlder) {
  /**
   * A thread that is seen at the same work again, with no socket call between, has stayed at it.
   */
  static @Nullable Sighting of(Actor actor, TraceRecord note, @Nullable Sighting before) {
    long state = note.value(Values.SIGHTING_STATE);
    if (state == Values.STATE_MOVED_ON) {
      return null;
    }
    TracedProcess process = actor.process();
    Stack stack = new Stack(process, process.stack(note.value(Values.SIGHTING_STACK)));
    long owner = note.value(Values.SIGHTING_OWNER);
    boolean stays =
        before != null
            && !before.parked
            && !stack.isServingAside()
            && stack.entry().equals(before.stack.entry());
    boolean parked = state == Values.STATE_PARKED;
    return new Sighting(
        actor,
        parked,
        stack,
        owner == 0 ? null : new Actor(process, owner),
        before != null && stays && !parked
            ? before.since
            : note.time - note.value(Values.SIGHTING_LEAST_AGE),
        process.wasAttached()
            && (note.value(Values.SIGHTING_MOST_AGE) < 0
                || (before != null && stays && before.isOlder)));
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
                            : stack.frames().stream()
                                    .limit(1)
                                    .anyMatch(frame -> frame.contains("Thread.sleep"))
                                ? " has slept"
                                : " has been parked";
    return actor
        + what
        + (isOlder ? " since before tracing began" : " since " + Words.seconds(since))
        + stack.place("in");
  }
}
