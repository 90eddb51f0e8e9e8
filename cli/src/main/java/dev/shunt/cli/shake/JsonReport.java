package dev.shunt.cli.shake;

import com.google.gson.stream.JsonWriter;
import dev.shunt.analysis.explain.Finding;
import dev.shunt.analysis.search.Fault;
import dev.shunt.analysis.search.Flaw;
import dev.shunt.analysis.search.Outcome;
import dev.shunt.analysis.search.Report;
import dev.shunt.analysis.search.Schedule;
import dev.shunt.analysis.search.Verdict;
import java.io.IOException;
import java.util.List;

/** A verdict as JSON. {@code docs/shake.md} lists the fields. */
final class JsonReport {
  private static final int MAX_FAULTS = 100;

  private final JsonWriter out;

  JsonReport(JsonWriter out) {
    this.out = out;
  }

  /** Each bug has its replay line. */
  void write(Verdict verdict, List<String> replays) throws IOException {
    out.beginObject().name("runs").beginArray();
    for (Verdict.Run run : verdict.runs()) {
      out.beginObject().name("title").value(run.schedule().title());
      write(run.schedule(), run.ending(), run.status());
      out.name("millis").value(run.millis()).name("injected").value(run.faults()).endObject();
    }
    out.endArray().name("failure");
    if (verdict.bugs().isEmpty()) {
      out.nullValue();
    } else {
      write(verdict.bugs().get(0), replays.get(0));
    }
    out.name("failures").beginArray();
    for (int i = 0; i < replays.size(); i++) {
      write(verdict.bugs().get(i), replays.get(i));
    }
    out.endArray().name("findings").beginArray();
    for (Verdict.Remark remark : verdict.remarks()) {
      out.beginObject().name("run").value(remark.run());
      write(remark.finding());
      out.endObject();
    }
    out.endArray().endObject();
  }

  private void write(Finding finding) throws IOException {
    out.name("kind").value(finding.kind().label()).name("sentence").value(finding.sentence());
    write("evidence", finding.evidence());
  }

  private void write(Verdict.Bug bug, String replay) throws IOException {
    Outcome failure = bug.failure();
    out.beginObject();
    write(failure.schedule(), failure.ending(), failure.status());
    out.name("injected").value(failure.survey().fired());
    out.name("pinned").value(bug.shrunk().pinned()).name("minimal").value(bug.shrunk().minimal());
    out.name("shrinkRuns").value(bug.shrunk().runs());
    out.name("place").value(bug.place()).name("untimedRead").value(failure.inUntimedRead());
    Flaw flaw = failure.flaw();
    Fault.Site site =
        flaw != null && flaw.site() != null
            ? flaw.site()
            : failure.faults().get(failure.faults().size() - 1).site();
    out.name("flaw")
        .value(flaw == null ? null : flaw.kind().label())
        .name("line")
        .value(site.ownLine());
    write("stack", site.stack());
    out.name("faults").beginArray();
    for (Fault fault : Report.last(MAX_FAULTS, failure.faults())) {
      out.beginObject().name("kind").value(fault.kind()).name("rule").value(fault.rule());
      out.name("process").value(fault.site().process()).name("thread").value(fault.site().thread());
      out.name("line").value(fault.site().line());
      write("stack", fault.site().stack());
      out.endObject();
    }
    out.endArray().name("findings").beginArray();
    for (Finding finding : failure.explanation().findings()) {
      out.beginObject();
      write(finding);
      out.endObject();
    }
    out.endArray();
    write("waits", failure.explanation().waits());
    write("output", failure.output());
    out.name("replay").value(replay).name("replays").value(bug.replays());
    out.name("failedReplays").value(bug.failedReplays()).endObject();
  }

  private void write(Schedule schedule, Outcome.Ending ending, int status) throws IOException {
    write("rules", schedule.rules());
    out.name("seed").value(schedule.seed()).name("ending").value(ending.label());
    out.name("status").value(ending == Outcome.Ending.EXITED ? Integer.valueOf(status) : null);
  }

  private void write(String name, List<String> texts) throws IOException {
    out.name(name).beginArray();
    for (String text : texts) {
      out.value(text);
    }
    out.endArray();
  }
}
