package dev.shunt.bench;

/** Says why a workload cannot run here. That is no failure. */
final class Skipped extends Exception {
  Skipped(String reason) {
    super(reason);
  }
}
