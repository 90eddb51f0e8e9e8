package dev.shunt.agent.launch;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;

/**
 * Hands over from the application's class loader to the agent's own. Whichever agent comes first
 * serves every later call, even one from another release's jar, so these signatures must stay.
 *
 * <p>The jar holds this class and its callers compiled for Java 8, as a JVM aborts if it cannot
 * load an agent.
 */
public final class Launcher {
  private static final double JAVA_17_CLASS_FILES = 61;

  private static @Nullable Object agent;
  private static boolean warnedOfOldJdk;

  private Launcher() {}

  /**
   * Called as the JVM starts.
   *
   * @param entry the class that the jar's manifest names
   * @param agentClass the name of the subclass of {@code Agent} in that jar
   */
  public static void launch(
      Class<?> entry,
      String agentClass,
      @Nullable String argument,
      Instrumentation instrumentation) {
    call("launch", entry, agentClass, argument, instrumentation);
  }

  /** Called in a JVM that is already running. */
  public static void attach(
      Class<?> entry,
      String agentClass,
      @Nullable String argument,
      Instrumentation instrumentation) {
    call("attach", entry, agentClass, argument, instrumentation);
  }

  private static synchronized void call(
      String method,
      Class<?> entry,
      String agentClass,
      @Nullable String argument,
      Instrumentation instrumentation) {
    if (Double.parseDouble(System.getProperty("java.class.version")) < JAVA_17_CLASS_FILES) {
      if (!warnedOfOldJdk) {
        warnedOfOldJdk = true;
        System.err.println(
            "shunt WARN Shunt needs JDK 17 or later, and this is "
                + (System.getProperty("java.version") + "; staying on TCP"));
      }
      return;
    }
    try {
      if (agent == null) {
        ProtectionDomain domain = entry.getProtectionDomain();
        File jar = new File(domain.getCodeSource().getLocation().toURI());
        agent = new PrivateLoader(jar, domain).loadClass(agentClass).getConstructor().newInstance();
      }
      agent
          .getClass()
          .getMethod(method, String.class, Instrumentation.class)
          .invoke(agent, argument == null ? "" : argument, instrumentation);
    } catch (Exception | LinkageError failure) {
      // Throwing from premain would abort the JVM.
      Throwable cause = failure instanceof InvocationTargetException ? failure.getCause() : failure;
      System.err.println("shunt WARN cannot start: " + cause + "; staying on TCP");
    }
  }
}
