package dev.shunt.analysis.explain;

import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import java.io.IOException;
import java.util.List;

/**
 * What one pass over a trace has found.
 *
 * @param findings causes first; none for a healthy run
 * @param waits what each thread was waiting for when the trace ends, whether healthy or not
 * @param notable those of them that are more than an idle selector or acceptor
 * @param unseen what the trace does not show
 */
public record Explanation(
    List<Finding> findings, List<String> waits, List<String> notable, List<String> unseen) {
  public static final Explanation NOTHING =
      new Explanation(List.of(), List.of(), List.of(), List.of());

  public static Explanation of(Trace trace, Progress progress) throws IOException {
    return of(trace, LastWords.UNKNOWN, progress);
  }

  public static Explanation of(Trace trace, LastWords lastWords, Progress progress)
      throws IOException {
    Inquiry inquiry = new Inquiry(trace, lastWords);
    try (Events events = trace.events(progress)) {
      while (events.next()) {
        inquiry.accept(events);
      }
    }
    return inquiry.conclude();
  }
}
