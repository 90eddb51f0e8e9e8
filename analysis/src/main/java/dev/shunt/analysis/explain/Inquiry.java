package dev.shunt.analysis.explain;

import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.protocol.Exchange;
import dev.shunt.analysis.request.Request;
import dev.shunt.analysis.request.Requests;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Takes a trace's records, and asks each finder at its moments: causes first, since they silence
 * their effects.
 */
final class Inquiry implements Requests.Listener {
  private final Trace trace;
  private final LastWords lastWords;
  private final Moment last;
  private final Run run;
  private final Findings findings = new Findings();
  private final Habits habits = new Habits();
  private final BlindSpots blindSpots = new BlindSpots();
  private final Interruptions interruptions;
  private final BusySelects busySelects;
  private final SlowAnswers slowAnswers;
  private final FailedConnects failedConnects;
  private final StaleConnections staleConnections;
  private final DelayedAcks delayedAcks;
  private final RepeatedRequests repeatedRequests;
  private final List<String> waits = new ArrayList<>();
  private final List<String> notable = new ArrayList<>();

  Inquiry(Trace trace, LastWords lastWords) {
    this.trace = trace;
    this.lastWords = lastWords;
    last = new Moment(trace.endTime(), true);
    run = new Run(trace, this);
    interruptions = new Interruptions(run);
    busySelects = new BusySelects(run);
    slowAnswers = new SlowAnswers(run, habits);
    failedConnects = new FailedConnects(trace);
    staleConnections = new StaleConnections(run, findings);
    delayedAcks = new DelayedAcks(run);
    repeatedRequests = new RepeatedRequests(run, findings);
  }

  void accept(Events events) {
    TraceRecord record = events.record();
    Actor actor = new Actor(events.process(), record.thread);
    TracedSocket socket = events.socket();
    End end = socket == null ? null : run.enter(socket);
    if (record.type == RecordType.ENDED
        && actor.process().ending() == TracedProcess.Ending.DETACHED) {
      Standstill watched = new Standstill(run, new Moment(record.time, true));
      findHangs(watched);
      findLasting(watched);
      describeWaits(watched, process -> process == actor.process());
      run.detach(actor.process());
    } else if (interruptions.revealsDeath(actor, record, end)
        || interruptions.isLongTimeout(record, end)) {
      Standstill before = new Standstill(run, new Moment(record.time, false));
      findHangs(before);
      new UnreadBytes(before, findings).findLeftBehind();
      findSilences(before);
    }
    if (end != null) {
      delayedAcks.accept(record, end);
    }
    run.accept(actor, events, end);
    busySelects.accept(actor, record, end);
    if (end != null) {
      staleConnections.accept(actor, record, end);
      if (record.type.writes() && !end.socket.isClient()) {
        repeatedRequests.answered(actor);
      }
      if (run.isOver(end)) {
        retire(end.other == null ? List.of(end) : List.of(end, end.other));
      }
    }
  }

  Explanation conclude() {
    Standstill now = new Standstill(run, last);
    findHangs(now);
    failedConnects.note(now);
    failedConnects.report(now, findings);
    Resets.find(now, findings);
    busySelects.report(findings);
    findLasting(now);
    slowAnswers.report(findings);
    delayedAcks.report(findings);
    describeWaits(now, process -> process.ending() != TracedProcess.Ending.EXITED);
    blindSpots.note(now);
    return new Explanation(findings.sorted(), waits, notable, blindSpots.of(trace));
  }

  @Override
  public void began(Request request) {
    repeatedRequests.began(request);
  }

  @Override
  public void answering(Request request) {
    habits.answering(request);
    slowAnswers.accept(request);
  }

  @Override
  public void ended(Request request) {
    if (request.role() == Exchange.Role.NOTICE) {
      return;
    }
    if (request.hasFailed()) {
      staleConnections.ended(request);
      Unanswered.findCancelled(request, run.endOf(request), habits, findings);
    }
    habits.ended(request);
    slowAnswers.ended(request);
    repeatedRequests.ended(request);
  }

  /** Judges a connection that is over, so that nothing of it need be kept. */
  private void retire(List<End> ends) {
    Standstill closed = new Standstill(run, last, ends);
    failedConnects.note(closed);
    Resets.find(closed, findings);
    findSilences(closed);
    new UnreadBytes(closed, findings).findTheRest();
    blindSpots.note(closed);
    ends.forEach(run::forget);
  }

  private void findHangs(Standstill now) {
    RingSleeps.find(now, findings);
    new Deadlocks(now, habits, findings).find();
    HeldInput.findHeldLoops(now, findings);
    new UnreadBytes(now, findings).findUnwatched();
    BlockedWrites.find(now, findings);
  }

  private void findSilences(Standstill now) {
    ShortWrites.find(now, findings);
    new Unanswered(now, habits, lastWords, findings).find();
  }

  /** What counts only if no record follows. */
  private void findLasting(Standstill now) {
    repeatedRequests.report();
    findSilences(now);
    Unclosed.find(now, findings);
    new UnreadBytes(now, findings).findTheRest();
    HeldInput.findNeglected(now, findings);
  }

  private void describeWaits(Standstill now, Predicate<TracedProcess> wanted) {
    for (Sighting seen : now.sightings()) {
      if (seen.parked() && wanted.test(seen.actor().process())) {
        describe(
            seen.toString(),
            seen.awaitsAnswer()
                || seen.owner() != null
                || seen.stack().isServing()
                || seen.stack().holdsEventLoop()
                || !seen.stack().pool().isEmpty());
      }
    }
    for (Wait wait : now.threadWaits()) {
      if (wanted.test(wait.actor().process())) {
        End end = now.endOf(wait);
        boolean idle =
            wait.what() == Wait.For.KEYS
                || wait.what() == Wait.For.ACCEPT
                || (end != null && end.socket.role() == TracedSocket.Role.LISTENER);
        describe(Words.waiting(wait, end), !idle);
      }
    }
  }

  private void describe(String wait, boolean isNotable) {
    waits.add(Text.printable(wait));
    if (isNotable) {
      notable.add(Text.printable(wait));
    }
  }
}
