package dev.shunt.analysis.explain;

import dev.shunt.core.format.RecordType;
import java.util.List;

/**
 * A thread in a call that has not returned, or in a loop of calls that move nothing.
 *
 * @param subject the socket or selector; 0 if unknown
 * @param call as a person would name it, such as {@code a timed read}
 * @param length of a blocking write, else 0
 * @param asleepSince when the call now in progress began; {@link #AWAKE} if none is
 * @param until the last moment at which it is known to have waited
 * @param repeats 0 unless it is a loop
 * @param stack known only for a call that began before tracing did
 */
record Wait(
    Actor actor,
    long subject,
    For what,
    Style style,
    String call,
    long length,
    long since,
    long asleepSince,
    long until,
    long repeats,
    List<String> stack) {

  static final long AWAKE = Long.MAX_VALUE;
  static final long FOREVER = Long.MAX_VALUE;

  enum For {
    INPUT,
    OUTPUT,
    CONNECT,
    ACCEPT,
    KEYS;

    static For of(RecordType type) {
      return switch (type) {
        case CONNECT -> CONNECT;
        case ACCEPT -> ACCEPT;
        case SELECT -> KEYS;
        default -> type.writes() ? OUTPUT : INPUT;
      };
    }
  }

  enum Style {
    /** The thread can do nothing else. */
    BLOCKED,
    /** Likewise, and the call began before tracing did, so its return is not on record. */
    FOUND_BLOCKED,
    /** In a selector or a polling loop, from which it may be called to other work. */
    WATCHING,
    /** No thread waits. */
    ASYNCHRONOUS
  }

  static Wait begun(
      Actor actor, long subject, For what, Style style, String call, long length, long time) {
    return new Wait(actor, subject, what, style, call, length, time, time, FOREVER, 0, List.of());
  }

  boolean holdsThread() {
    return style == Style.BLOCKED || style == Style.FOUND_BLOCKED;
  }

  /** This wait of a selector, as it concerns one of its keys. */
  Wait on(long socket, For event) {
    return new Wait(
        actor, socket, event, style, call, length, since, asleepSince, until, repeats, stack);
  }
}
