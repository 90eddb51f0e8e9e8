package dev.shunt.agent.launch;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.security.ProtectionDomain;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

  private static final int EXIT_REFUSED = 2;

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

  /** The subclass of {@code Agent} that serves this JVM, if one has been loaded. */
  public static synchronized @Nullable Object agent() {
    return agent;
  }

  private static synchronized void call(
      String method,
      Class<?> entry,
      String agentClass,
      @Nullable String argument,
      Instrumentation instrumentation) {
    if (Double.parseDouble(System.getProperty("java.class.version")) < JAVA_17_CLASS_FILES) {
      String cause =
          "Shunt needs JDK 17 or later, and this is " + System.getProperty("java.version");
      giveUp(cause, !warnedOfOldJdk, method, argument);
      warnedOfOldJdk = true;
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
      giveUp("cannot start: " + cause, true, method, argument);
    }
  }

  private static void giveUp(
      String cause, boolean warns, String method, @Nullable String argument) {
    if (method.equals("launch") && option("strict", argument).matches("(?i)true|yes|on|1")) {
      System.err.println("shunt: strict=true, but " + cause);
      Runtime.getRuntime().halt(EXIT_REFUSED);
    }
    boolean hasFaults = !option("faults", argument).matches("|off|none");
    if (warns || hasFaults) {
      System.err.println(
          "shunt WARN "
              + cause
              + (hasFaults ? ", so no fault is injected" : "")
              + "; staying on TCP");
    }
  }

  /** The value, or nothing. The real parser cannot be loaded where this is needed. */
  private static String option(String key, @Nullable String argument) {
    Matcher given =
        Pattern.compile("(?:^|,)\\s*" + key + "\\s*=([^,]*)")
            .matcher(argument == null ? "" : argument);
    String variable = System.getenv().getOrDefault("SHUNT_" + key.toUpperCase(Locale.ROOT), "");
    return (given.find() ? given.group(1) : System.getProperty("shunt." + key, variable)).trim();
  }
}
