package dev.shunt.core.support;

import java.util.concurrent.atomic.AtomicBoolean;

/** The agent's own messages. Writing one reaches no hook and never parks a virtual thread. */
public abstract class Log {
  /** From the quietest to the most talkative. */
  public enum Level {
    OFF,
    ERROR,
    WARN,
    INFO,
    DEBUG,
    TRACE
  }

  private final Level threshold;
  private final AtomicBoolean warnedOfTcp = new AtomicBoolean();

  protected Log(Level threshold) {
    this.threshold = threshold;
  }

  protected abstract void write(Level level, String message);

  public final boolean isEnabled(Level level) {
    return level.compareTo(threshold) <= 0;
  }

  public final void log(Level level, String message) {
    try {
      if (isEnabled(level)) {
        write(level, message);
      }
    } catch (OutOfMemoryError | NoClassDefFoundError noRoomForTheLogger) {
      // The application's call must not fail for a message.
    }
  }

  /** Says why shared memory cannot be used. Only a process's first such cause is a warning. */
  public final void stayingOnTcp(String cause) {
    Level level = warnedOfTcp.getAndSet(true) ? Level.DEBUG : Level.WARN;
    log(level, cause + "; staying on TCP");
  }
}
