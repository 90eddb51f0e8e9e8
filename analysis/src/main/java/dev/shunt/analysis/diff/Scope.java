package dev.shunt.analysis.diff;

import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.core.format.RecordType;
import java.util.List;
import java.util.Set;

/** The part of two traces that is compared. */
public interface Scope {
  boolean selects(TracedProcess process);

  /** Of the first trace. */
  boolean selects(TracedConnection connection);

  /** Of either trace. */
  boolean selectsByPort(TracedConnection connection);

  Set<RecordType> calls();

  /** Throws {@link Trouble} if it names something that is in none of them. */
  void requireMatches(List<Trace> traces);
}
