package dev.shunt.cli.export;

import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.core.format.TraceRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The calls that have begun and not returned, as a pass over a trace goes by. */
public final class OpenCalls {
  /** The record is an ENTER, at the time when the call began. */
  public record Call(TracedProcess process, TraceRecord record) {}

  private record Caller(TracedProcess process, long thread) {}

  private final Map<Caller, Call> entered = new HashMap<>();

  /** A REPEAT tells from the start whether the trace ends inside it. */
  private final List<Call> insideRepeats = new ArrayList<>();

  public void accept(TracedProcess process, TraceRecord record) {
    Caller caller = new Caller(process, record.thread);
    switch (record.phase) {
      case ENTER -> entered.put(caller, new Call(process, record.copy()));
      case RETURN ->
          entered.computeIfPresent(
              caller, (same, call) -> call.record().type == record.type ? null : call);
      case REPEAT -> {
        if (record.insideRepeat) {
          TraceRecord enter = record.copy();
          enter.phase = TraceRecord.Phase.ENTER;
          enter.time = record.lastRepeatTime;
          enter.result = 0;
          enter.duration = 0;
          insideRepeats.add(new Call(process, enter));
        }
      }
      case NOTE -> {}
    }
  }

  /** At the end of the pass: those that never returned, oldest first. */
  public List<Call> remaining() {
    List<Call> calls = new ArrayList<>(entered.values());
    calls.addAll(insideRepeats);
    calls.sort(Comparator.comparingLong(call -> call.record().time));
    return calls;
  }
}
