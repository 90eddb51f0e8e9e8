package dev.shunt.agent.log;

import dev.shunt.core.options.OptionException;
import dev.shunt.core.options.ProcessName;
import dev.shunt.core.support.Log;
import dev.shunt.core.text.Text;
import java.io.FileDescriptor;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/** Loads Logback only when there is something to say. */
public final class AgentLog extends Log {
  private final String processName;
  private final OutputStream destination;
  private @Nullable PrivateLogback logback;

  /** Writes to standard error unless given a file. */
  public AgentLog(Level threshold, String processName, @Nullable String logFile) {
    super(threshold);
    this.processName = processName;
    this.destination = open(logFile);
  }

  /** For what ends the JVM, which no log level may hide. */
  public static void complain(String message) {
    // A test runner may have replaced System.err, and no longer be reading it.
    new PrintStream(new FileOutputStream(FileDescriptor.err), true)
        .println("shunt: " + Text.printable(message));
  }

  /** The monitor keeps Logback's own locks uncontended, so they never park a virtual thread. */
  @Override
  protected synchronized void write(Level level, String message) {
    if (logback == null) {
      logback = new PrivateLogback(destination);
    }
    logback.log(level, Text.printable("[" + processName + "] " + message));
  }

  private static OutputStream open(@Nullable String logFile) {
    if (logFile == null) {
      // Not System.err, which the application may have pointed at a socket.
      return new FileOutputStream(FileDescriptor.err);
    }
    try {
      return new FileOutputStream(ProcessName.withPid(logFile), true);
    } catch (FileNotFoundException cannotOpen) {
      throw new OptionException("bad value for log-file: cannot write " + cannotOpen.getMessage());
    }
  }
}
