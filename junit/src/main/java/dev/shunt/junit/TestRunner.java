package dev.shunt.junit;

import dev.shunt.analysis.search.Outcome;
import dev.shunt.analysis.search.Patience;
import dev.shunt.analysis.search.Runner;
import dev.shunt.analysis.search.Schedule;
import dev.shunt.analysis.search.Survey;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;

/** Has JUnit invoke the test once for each run of the search. */
final class TestRunner implements Runner {
  /** Ends a search about which JUnit has said all that there is to say. */
  static final class Reported extends RuntimeException {}

  private final Consumer<TestTemplateInvocationContext> junit;
  private final IdentityHashMap<Schedule, Throwable> thrown = new IdentityHashMap<>();
  private @Nullable Throwable ownFailure;
  private boolean first = true;

  /**
   * @param junit returns once the invocation is over
   */
  TestRunner(Consumer<TestTemplateInvocationContext> junit) {
    this.junit = junit;
  }

  @Override
  public String noun() {
    return "test";
  }

  @Override
  public Outcome run(String name, Schedule schedule, Patience patience) throws IOException {
    // Until the test has passed once, whatever happens to it is its own affair.
    boolean ordinary = first;
    first = false;
    try (TestRun run = new TestRun(name, schedule, patience, ordinary)) {
      junit.accept(run);
      Outcome outcome = run.outcome();
      if (outcome == null || (ordinary && run.thrown() != null)) {
        throw new Reported();
      }
      if (run.thrown() != null) {
        thrown.put(schedule, run.thrown());
      }
      return outcome;
    }
  }

  @Override
  public boolean isInThisJvm() {
    return true;
  }

  @Override
  public String whyIdle(Survey survey) {
    return "the test used no TCP connection that Shunt can see";
  }

  @Override
  public void failedByItself(Outcome outcome) {
    ownFailure = thrownIn(outcome);
  }

  @Nullable Throwable thrownIn(Outcome outcome) {
    return thrown.get(outcome.schedule());
  }

  /** What the test threw in a run that no fault can be blamed for. */
  @Nullable Throwable ownFailure() {
    return ownFailure;
  }
}
