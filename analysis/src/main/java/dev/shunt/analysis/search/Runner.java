package dev.shunt.analysis.search;

import java.io.IOException;

/** Runs what is being shaken: a command, or a test in this JVM. */
public interface Runner {
  /** What it runs, such as {@code command}. */
  String noun();

  /**
   * Runs it once, traced.
   *
   * @param name of this run, for whoever watches
   */
  Outcome run(String name, Schedule schedule, Patience patience)
      throws IOException, InterruptedException;

  /** Why the last run, which had no connection, had none. */
  String whyIdle(Survey survey) throws IOException;

  /** Whether every run is in this JVM, so that one can inherit another's connections. */
  default boolean isInThisJvm() {
    return false;
  }

  /** Told of the undisturbed run before any other begins. */
  default void adaptTo(Survey usual) {}

  /** Told of a failure that is not the faults' doing, and that ends the search. */
  default void failedByItself(Outcome outcome) {}
}
