package dev.shunt.bench.work;

/**
 * The two ends of a workload. Each runs in a JVM of its own, made by the no-argument constructor.
 */
public interface Conversation {
  /** Listens, announces itself through {@link Rendezvous}, and serves until the client is done. */
  void serve(Plan plan) throws Exception;

  /** Connects, warms up and measures. Throws if any byte is wrong. */
  Measurement measure(Plan plan) throws Exception;
}
