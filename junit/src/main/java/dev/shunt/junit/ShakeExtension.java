package dev.shunt.junit;

import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.search.Report;
import dev.shunt.analysis.search.Schedule;
import dev.shunt.analysis.search.Search;
import dev.shunt.analysis.search.Verdict;
import dev.shunt.core.options.FaultRules;
import dev.shunt.core.options.OptionException;
import dev.shunt.core.options.Setting;
import dev.shunt.core.text.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Carries out {@link Shake}: the search decides on each next invocation of the test. */
final class ShakeExtension implements TestTemplateInvocationContextProvider {
  /** The last invocation, which fails before any of the test's code runs. */
  private static final class Failure implements TestTemplateInvocationContext {
    private final AssertionError error;

    Failure(AssertionError error) {
      this.error = error;
    }

    @Override
    public String getDisplayName(int index) {
      return "what shaking found";
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      BeforeEachCallback fail =
          context -> {
            throw error;
          };
      return List.of(fail);
    }
  }

  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return AnnotationSupport.isAnnotated(context.getTestMethod(), Shake.class);
  }

  /** JUnit runs each invocation as the stream hands it over, so the search can wait for it. */
  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    if (Arrays.stream(context.getRequiredTestMethod().getAnnotations())
        .map(Annotation::annotationType)
        .anyMatch(
            type ->
                AnnotationSupport.isAnnotated(type, TestTemplate.class)
                    && type != Shake.class
                    && !AnnotationSupport.isAnnotated(type, Shake.class))) {
      throw new ExtensionConfigurationException(
          "@Shake repeats a test by itself, so it cannot share a method with @ParameterizedTest or @RepeatedTest:"
              + " put it in a @ParameterizedClass, or give each case a method");
    }
    Injection.prepare();
    return AnnotationSupport.findAnnotation(context.getTestMethod(), Shake.class).stream()
        .map(ShakeExtension::request)
        .mapMulti((request, junit) -> shake(request, junit, context));
  }

  private static Search.Request request(Shake shake) {
    try {
      new Setting("runs", Integer.toString(shake.runs())).integer(0, Integer.MAX_VALUE);
      List<String> rules =
          shake.faults().isBlank()
              ? List.of()
              : Search.textsOf(
                  FaultRules.parse(new Setting("faults", shake.faults()), System.getenv()));
      return new Search.Request(
          shake.runs() > 0 ? shake.runs() : shake.hard() ? Search.HARD_RUNS : Search.LEGAL_RUNS,
          Search.SHRINK_RUNS,
          shake.seed(),
          shake.timeout().isBlank()
              ? null
              : Search.timeout(new Setting("timeout", shake.timeout())),
          rules,
          List.of(shake.skip()),
          false,
          shake.hard());
    } catch (OptionException bad) {
      throw new ExtensionConfigurationException("@Shake: " + bad.getMessage(), bad);
    }
  }

  private static void shake(
      Search.Request request,
      Consumer<TestTemplateInvocationContext> junit,
      ExtensionContext context) {
    TestRunner runner = new TestRunner(junit);
    try {
      Verdict verdict = new Search(runner, request).run();
      Report report = new Report(runner.noun());
      if (verdict.bugs().isEmpty()) {
        report.addRemarks(verdict);
        if (!verdict.remarks().isEmpty()) {
          System.err.println("shunt: " + context.getDisplayName() + ": " + report.text());
        }
      } else {
        Verdict.Bug bug = verdict.bugs().get(0);
        report.add(bug);
        report.addRemarks(verdict);
        report.addReplay(bug, "As a regression test", annotation(bug));
        junit.accept(
            new Failure(new AssertionError(report.text(), runner.thrownIn(bug.failure()))));
      }
    } catch (TestRunner.Reported alreadyKnownToJunit) {
      // The test has failed by itself, or was skipped.
    } catch (Trouble trouble) {
      junit.accept(new Failure(new AssertionError(trouble.getMessage(), runner.ownFailure())));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("the search was interrupted", stopped);
    }
  }

  private static String annotation(Verdict.Bug bug) throws IOException {
    Schedule schedule = bug.failure().schedule();
    String rules = schedule.toPaste().replace("\\", "\\\\").replace("\"", "\\\"");
    String seed = bug.shrunk().pinned() ? "" : ", seed = " + schedule.seed() + "L";
    return "@Shake(faults = \""
        + Text.printable(rules)
        + (schedule.hard() ? "\", hard = true" : "\", runs = 1")
        + seed
        + ")";
  }
}
