package dev.shunt.junit;

import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.search.Outcome;
import dev.shunt.analysis.search.Outcome.Ending;
import dev.shunt.analysis.search.Patience;
import dev.shunt.analysis.search.Schedule;
import dev.shunt.analysis.search.Survey;
import dev.shunt.analysis.search.Watch;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestWatcher;
import org.opentest4j.TestAbortedException;

/**
 * One invocation of a shaken test. It is the innermost extension, so its faults cover the test's
 * own methods, and not what other extensions set up.
 */
final class TestRun
    implements TestTemplateInvocationContext,
        BeforeEachCallback,
        AfterEachCallback,
        TestExecutionExceptionHandler,
        LifecycleMethodExecutionExceptionHandler,
        TestWatcher,
        Closeable {
  private final String name;
  private final Schedule schedule;
  private final boolean ordinary;
  private final Path traceDir = Files.createTempDirectory("shunt-shake-");
  private final Watch watch;
  private @Nullable Watchdog watchdog;
  private @Nullable Throwable thrown;
  private boolean reported;

  /**
   * @param ordinary whether JUnit is to see a failure as it is
   */
  TestRun(String name, Schedule schedule, Patience patience, boolean ordinary) throws IOException {
    this.name = name;
    this.schedule = schedule;
    this.ordinary = ordinary;
    this.watch = new Watch(traceDir, schedule, patience, /* reveals= */ false);
  }

  @Override
  public String getDisplayName(int index) {
    return name;
  }

  @Override
  public List<Extension> getAdditionalExtensions() {
    return List.of(this);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    String rules = schedule.rules().isEmpty() ? "off" : String.join("\n", schedule.rules());
    watchdog =
        new Watchdog(
            watch,
            Injection.arm(rules, schedule.seed(), traceDir),
            context.getRequiredTestMethod(),
            this,
            schedule.hard());
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    if (watchdog != null && watchdog.dismiss() != null && thrown == null && !ordinary) {
      throw new TestAbortedException(
          "it was stopped; if that shows a bug, the last invocation says more");
    }
  }

  @Override
  public void handleTestExecutionException(ExtensionContext context, Throwable failure)
      throws Throwable {
    if (thrown == null) {
      thrown = failure;
    }
    throw ordinary
        ? failure
        : new TestAbortedException(
            schedule.hard()
                ? "it failed, as it may under a hard fault"
                : "it failed; the last invocation says more",
            failure);
  }

  @Override
  public void handleBeforeEachMethodExecutionException(ExtensionContext context, Throwable failure)
      throws Throwable {
    handleTestExecutionException(context, failure);
  }

  @Override
  public void handleAfterEachMethodExecutionException(ExtensionContext context, Throwable failure)
      throws Throwable {
    handleTestExecutionException(context, failure);
  }

  /** What another extension throws passes no handler. */
  @Override
  public void testFailed(ExtensionContext context, @Nullable Throwable cause) {
    reported = true;
    thrown = thrown == null ? cause : thrown;
  }

  @Override
  public void testAborted(ExtensionContext context, @Nullable Throwable cause) {
    reported = true;
  }

  @Override
  public void testDisabled(ExtensionContext context, Optional<String> reason) {
    reported = true;
  }

  @Nullable Throwable thrown() {
    return thrown;
  }

  /** Null if the invocation was skipped, or failed, before it reached the test. */
  @Nullable Outcome outcome() throws IOException {
    if (watchdog == null) {
      if (!reported) {
        throw new IllegalStateException(
            "@Shake needs every invocation, as each follows from the last: run the whole method");
      }
      return null;
    }
    Ending stopped = watchdog.dismiss();
    Ending ending = stopped != null ? stopped : thrown != null ? Ending.THREW : Ending.EXITED;
    return watch.outcome(ending, 0, List.of(), Survey.Scope.THIS_JVM);
  }

  @Override
  public void close() throws IOException {
    watch.close();
    for (Path file : Trace.filesIn(traceDir)) {
      Files.delete(file);
    }
    Files.delete(traceDir);
  }
}
