package dev.shunt.bench.work;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** A conversation whose client repeats one request, for a time or as a whole job. */
public interface Service extends Conversation {
  /** One thread's connection. */
  @SuppressWarnings("try") // A library may well be interrupted as it closes.
  interface Client extends AutoCloseable {
    /** Throws if the answer is wrong. */
    void request() throws Exception;
  }

  Client connect(Plan plan) throws Exception;

  /** How many operations one request stands for. */
  default int batch() {
    return 1;
  }

  @Override
  default Measurement measure(Plan plan) throws Exception {
    try (Client client = connect(plan)) {
      Meter meter = new Meter(plan, batch());
      do {
        client.request();
      } while (meter.lap());
      return meter.measurement();
    }
  }

  /** Shares the plan's operations among its threads, each with a connection of its own. */
  default void perform(Plan plan) throws Exception {
    int threads = Math.max(1, plan.count());
    long requests = Math.max(1, plan.operations() / batch() / threads);
    List<Future<Boolean>> tasks = new ArrayList<>();
    while (tasks.size() < threads) {
      FutureTask<Boolean> task = new FutureTask<>(() -> repeat(plan, requests));
      new Thread(task, "client-" + tasks.size()).start();
      tasks.add(task);
    }
    for (Future<Boolean> task : tasks) {
      task.get();
    }
  }

  private boolean repeat(Plan plan, long requests) throws Exception {
    try (Client client = connect(plan)) {
      for (long done = 0; done < requests; done++) {
        client.request();
      }
    }
    return true;
  }
}
