package dev.shunt.it.soak;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** How a peer waits for its sockets. */
enum Style {
  BLOCKING,
  SELECTOR,
  VIRTUAL;

  Driver driver() throws IOException, ReflectiveOperationException {
    return switch (this) {
      case BLOCKING -> blockingOn(Executors.newCachedThreadPool());
      case SELECTOR -> new SelectorDriver();
      case VIRTUAL ->
          blockingOn(
              (Executor) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null));
    };
  }

  private static Driver blockingOn(Executor threads) {
    return dialogue -> {
      CompletableFuture<Optional<IOException>> outcome = new CompletableFuture<>();
      // Not supplyAsync, which would keep a wrong byte from the uncaught-exception handler.
      threads.execute(() -> outcome.complete(finish(dialogue)));
      return outcome;
    };
  }

  private static Optional<IOException> finish(Dialogue dialogue) {
    try {
      while (!dialogue.isDone()) {
        if (!dialogue.step()) {
          throw new AssertionError("a blocking call moved no byte on " + dialogue.channel);
        }
      }
      return Optional.empty();
    } catch (IOException end) {
      return Optional.of(end);
    }
  }
}
