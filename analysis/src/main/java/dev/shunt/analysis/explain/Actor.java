package dev.shunt.analysis.explain;

import dev.shunt.analysis.model.TracedProcess;

/** A thread of a process. */
record Actor(TracedProcess process, long thread) {
  boolean isMain() {
    return process.threadName(thread).equals("main");
  }

  /** Such as {@code server's thread "main"}. */
  @Override
  public String toString() {
    String name = process.threadName(thread);
    return process.label() + "'s thread " + (name.isEmpty() ? "#" + thread : '"' + name + '"');
  }
}
