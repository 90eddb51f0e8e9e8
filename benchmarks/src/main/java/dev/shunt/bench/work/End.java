package dev.shunt.bench.work;

import java.lang.reflect.Constructor;
import java.util.List;

/**
 * The main class of a measured JVM: {@code server|client}, a {@link Conversation}'s class, then the
 * arguments of each {@link Plan} to carry out.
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
    List<Plan> plans = Plan.fromArguments(arguments);
    if (plans.get(0).transport().isInSharedMemory()) {
      haltIfOrphaned();
    }
    Constructor<? extends Conversation> constructor =
        Class.forName(arguments[1]).asSubclass(Conversation.class).getDeclaredConstructor();
    constructor.setAccessible(true);
    for (Plan plan : plans) {
      if (arguments[0].equals("server")) {
        constructor.newInstance().serve(plan);
      } else if (plan.isWholeJob()) {
        ((Service) constructor.newInstance()).perform(plan);
      } else {
        Rendezvous.awaitFile(plan.serverFile());
        constructor.newInstance().measure(plan).save(plan);
      }
    }
    System.exit(0);
  }

  /** Shared memory does not tell of a peer's death, so this end might spin for ever. */
  @SuppressWarnings("FutureReturnValueIgnored") // Halting does not fail.
  private static void haltIfOrphaned() {
    ProcessHandle.current()
        .parent()
        .ifPresent(parent -> parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1)));
  }
}
