package dev.shunt.it.junit;

import com.google.gson.Gson;
import java.util.Arrays;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs classes of this package, or {@code CLASS#METHOD}, and prints each result as JSON. */
public final class Suite implements TestExecutionListener {
  record Result(String method, String name, String status, String message, String cause) {}

  private Suite() {}

  public static void main(String[] args) {
    LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
    Arrays.stream(args)
        .map(name -> Suite.class.getPackageName() + "." + name)
        .map(name -> DiscoverySelectors.parse((name.contains("#") ? "method:" : "class:") + name))
        .forEach(selector -> request.selectors(selector.orElseThrow()));
    LauncherFactory.create().execute(request.build(), new Suite());
    // As test runners do, since a test may have left threads behind.
    System.exit(0);
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    Throwable thrown = result.getThrowable().orElse(null);
    if (test.isTest() || thrown != null) {
      Object source = test.getSource().orElse(null);
      System.out.println(
          new Gson()
              .toJson(
                  new Result(
                      source instanceof MethodSource method ? method.getMethodName() : "",
                      test.getDisplayName(),
                      result.getStatus().name(),
                      thrown == null ? "" : thrown.toString(),
                      thrown == null ? "" : String.valueOf(thrown.getCause()))));
    }
  }
}
