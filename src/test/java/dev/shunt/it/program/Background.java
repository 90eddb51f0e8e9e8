package dev.shunt.it.program;

import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Work on a daemon thread, whose failure matters only to whoever asks for its result. */
final class Background {
  interface Work {
    void run() throws Exception;
  }

  private Background() {}

  static Future<Void> start(Work work) {
    FutureTask<Void> task =
        new FutureTask<>(
            () -> {
              work.run();
              return null;
            });
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    return task;
  }
}
