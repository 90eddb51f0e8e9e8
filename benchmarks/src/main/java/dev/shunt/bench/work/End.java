package dev.shunt.bench.work;

import java.lang.reflect.Constructor;

/**
 * The main class of a measured JVM: {@code server|client}, a {@link Conversation}'s class, then a
 * {@link Plan}'s arguments.
 */
public final class End {
  private End() {}

  /** Exits even if an application has left threads running. */
  public static void main(String[] arguments) throws Exception {
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              failure.printStackTrace();
              System.exit(1);
            });
    run(arguments);
    System.exit(0);
  }

  private static void run(String[] arguments) throws Exception {
    Plan plan = Plan.fromArguments(arguments);
    Constructor<? extends Conversation> constructor =
        Class.forName(arguments[1]).asSubclass(Conversation.class).getDeclaredConstructor();
    constructor.setAccessible(true);
    Conversation conversation = constructor.newInstance();
    if (arguments[0].equals("server")) {
      conversation.serve(plan);
    } else {
      conversation.measure(plan).save(plan);
    }
  }
}
