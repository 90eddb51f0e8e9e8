package dev.shunt.junit;

import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.function.Executable;
import org.junit.platform.commons.support.AnnotationSupport;

/** Gives each test its {@link Faults}, and lifts them when it ends. */
final class FaultsExtension
    implements BeforeAllCallback,
        BeforeEachCallback,
        BeforeTestExecutionCallback,
        AfterEachCallback,
        ParameterResolver {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(FaultsExtension.class);

  /** The agent cannot reach into a call that began before it came, so it comes early. */
  @Override
  public void beforeAll(ExtensionContext context) {
    Injection.followRequests(false);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    Injection.prepare();
    Faults faults = new Faults();
    context.getStore(NAMESPACE).put(Faults.class, faults);
    // A test that is only shaken is spared the decoders' start.
    if (!AnnotationSupport.isAnnotated(context.getTestMethod(), Shake.class)) {
      faults.countRequests();
    }
  }

  /** What a fixture has sent is not the test's. */
  @Override
  public void beforeTestExecution(ExtensionContext context) {
    Faults faults = context.getStore(NAMESPACE).get(Faults.class, Faults.class);
    if (faults != null && faults.countsRequests()) {
      faults.countRequests();
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Faults.class;
  }

  @Override
  public Faults resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Faults faults = context.getStore(NAMESPACE).get(Faults.class, Faults.class);
    if (faults == null) {
      throw new ParameterResolutionException(
          "faults belong to one test: take Faults in the test, or in its @BeforeEach method");
    }
    if (!faults.countsRequests()) {
      faults.countRequests();
    }
    return faults;
  }

  /** A test that has failed or was aborted need not have reached its faults. */
  @Override
  public void afterEach(ExtensionContext context) {
    Faults faults = context.getStore(NAMESPACE).remove(Faults.class, Faults.class);
    if (faults != null && context.getExecutionException().isPresent()) {
      faults.end().forEach(Fault::lift);
    } else if (faults != null) {
      Assertions.assertAll(faults.end().stream().<Executable>map(fault -> fault::close));
    }
  }
}
