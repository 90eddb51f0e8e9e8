package dev.shunt.core;

import dev.shunt.core.options.Options;
import dev.shunt.core.os.Memory;
import dev.shunt.core.support.Log;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an agent offers the layers that it stacks. */
public interface Host {
  Options options();

  Kernel kernel();

  Memory memory();

  Log log();

  SocketTable sockets();

  /** Null unless calls are being traced. */
  @Nullable Journal journal();

  /** Runs the work on a daemon thread that has nothing of the application's. */
  void startThread(String name, Runnable work);

  /** Up to so many of the live ones, which no public method lists. */
  List<Thread> virtualThreads(int limit);

  /** For what takes seconds. Tests move it on by hand. */
  long nanoTime();

  /**
   * Whether the agent may load and initialise classes for something that it could do later. A class
   * that finds the heap full as it is initialised stays unusable, also for the application.
   */
  boolean hasHeapToSpare();

  /**
   * Whether this JVM has every hook that a ring relies on; if not, the log says so. The first call
   * loads all the JDK's socket classes.
   */
  boolean supportsRing();
}
