package dev.shunt.analysis.model;

/** Hears how far a pass over a trace has come. */
@FunctionalInterface
public interface Progress {
  Progress SILENT = (done, total) -> {};

  /** Called now and then, and last with {@code doneBytes == totalBytes}. */
  void update(long doneBytes, long totalBytes);
}
