package dev.shunt.analysis.explain;

import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.core.Text;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import java.io.IOException;
import java.util.List;

/**
 * What one pass over a trace has found.
 *
 * @param findings causes first; none for a healthy run
 * @param waits what each thread was waiting for when the trace ends, whether healthy or not
 */
public record Explanation(List<Finding> findings, List<String> waits) {

  public static Explanation of(Trace trace, Progress progress) throws IOException {
    Run run = new Run(trace);
    Findings findings = new Findings();
    Interruptions interruptions = new Interruptions(run);
    BusySelects busySelects = new BusySelects(run);
    try (Events events = trace.events(progress)) {
      while (events.next()) {
        TraceRecord record = events.record();
        Actor actor = new Actor(events.process(), record.thread);
        End end =
            record.type == RecordType.STACK ? null : run.end(events.process(), record.subject);
        if (interruptions.revealsDeath(actor, record, end)
            || interruptions.isLongTimeout(record, end)) {
          Standstill before = new Standstill(run, new Moment(record.time, false));
          findHangs(before, findings);
          new UnreadBytes(before, findings).findLeftBehind();
        }
        run.accept(actor, record, end);
        busySelects.accept(actor, record, end);
      }
    }
    Standstill last = new Standstill(run, new Moment(endOf(trace), true));
    findHangs(last, findings);
    FailedConnects.find(last, findings);
    Resets.find(run, findings);
    busySelects.report(findings);
    new UnreadBytes(last, findings).findTheRest();
    return new Explanation(findings.sorted(), describeWaits(last));
  }

  private static void findHangs(Standstill now, Findings findings) {
    RingSleeps.find(now, findings);
    new Deadlocks(now, findings).find();
    new UnreadBytes(now, findings).findUnwatched();
  }

  private static long endOf(Trace trace) {
    boolean running =
        trace.processes().stream().anyMatch(p -> p.ending() == TracedProcess.Ending.RUNNING);
    return running ? trace.openedTime() : trace.lastTime();
  }

  private static List<String> describeWaits(Standstill last) {
    return last.threadWaits().stream()
        .filter(wait -> wait.actor().process().ending() != TracedProcess.Ending.EXITED)
        .map(wait -> Text.printable(Words.waiting(wait, last.endOf(wait))))
        .toList();
  }
}
