package dev.shunt.it.junit;

import com.google.gson.Gson;
import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Sandbox;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs classes of this package, or {@code CLASS#METHOD}, and prints each result as JSON. */
public final class Suite implements TestExecutionListener {
  public record Result(String method, String name, String status, String message, String cause) {}

  private Suite() {}

  /** A JVM that has the extension on its class path, as a user's tests do. */
  public static JvmCommand command(Sandbox sandbox, Object... tests) {
    JvmCommand command = sandbox.java(Suite.class, tests).library(Jars.dummy());
    Stream.of(
            "shunt-junit",
            "shunt-analysis",
            "shunt-core",
            "byte-buddy-agent",
            "HdrHistogram",
            "junit-",
            "opentest4j",
            "gson")
        .forEach(command::libraries);
    return command.flags("-XX:TieredStopAtLevel=1");
  }

  public static List<Result> results(Jvm jvm) {
    return jvm.stdout().stream().map(line -> new Gson().fromJson(line, Result.class)).toList();
  }

  public static void main(String[] args) {
    LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
    Arrays.stream(args)
        .map(name -> name.startsWith("dev.") ? name : Suite.class.getPackageName() + "." + name)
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
