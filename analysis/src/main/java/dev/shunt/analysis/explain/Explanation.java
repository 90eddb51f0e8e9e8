package dev.shunt.analysis.explain;

import dev.shunt.analysis.exchange.Exchange;
import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.text.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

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
    LongPolls longPolls = new LongPolls(run);
    SlowAnswers slowAnswers = new SlowAnswers(run, longPolls);
    List<String> waits = new ArrayList<>();
    try (Events events = trace.events(progress)) {
      while (events.next()) {
        TraceRecord record = events.record();
        Actor actor = new Actor(events.process(), record.thread);
        End end =
            record.type == RecordType.STACK ? null : run.end(events.process(), record.subject);
        if (record.type == RecordType.ENDED
            && events.process().ending() == TracedProcess.Ending.DETACHED) {
          Standstill watched = new Standstill(run, new Moment(record.time, true));
          findHangs(watched, longPolls, findings);
          findSilences(watched, longPolls, findings);
          new UnreadBytes(watched, findings).findTheRest();
          waits.addAll(describeWaits(watched, process -> process == actor.process()));
          run.detach(events.process());
        } else if (interruptions.revealsDeath(actor, record, end)
            || interruptions.isLongTimeout(record, end)) {
          Standstill before = new Standstill(run, new Moment(record.time, false));
          findHangs(before, longPolls, findings);
          new UnreadBytes(before, findings).findLeftBehind();
          findSilences(before, longPolls, findings);
        }
        Exchange answered = run.accept(actor, record, end);
        if (answered != null) {
          slowAnswers.accept(answered);
        }
        busySelects.accept(actor, record, end);
      }
    }
    Standstill last = new Standstill(run, new Moment(trace.endTime(), true));
    findHangs(last, longPolls, findings);
    FailedConnects.find(last, findings);
    Resets.find(run, findings);
    busySelects.report(findings);
    findSilences(last, longPolls, findings);
    new UnreadBytes(last, findings).findTheRest();
    slowAnswers.report(findings);
    waits.addAll(describeWaits(last, process -> process.ending() != TracedProcess.Ending.EXITED));
    return new Explanation(findings.sorted(), waits);
  }

  private static void findHangs(Standstill now, LongPolls longPolls, Findings findings) {
    RingSleeps.find(now, findings);
    new Deadlocks(now, longPolls, findings).find();
    new UnreadBytes(now, findings).findUnwatched();
  }

  private static void findSilences(Standstill now, LongPolls longPolls, Findings findings) {
    ShortWrites.find(now, findings);
    new Unanswered(now, longPolls, findings).find();
  }

  private static List<String> describeWaits(Standstill last, Predicate<TracedProcess> wanted) {
    return last.threadWaits().stream()
        .filter(wait -> wanted.test(wait.actor().process()))
        .map(wait -> Text.printable(Words.waiting(wait, last.endOf(wait))))
        .toList();
  }
}
