package dev.shunt.analysis.diff;

import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;

/** A socket's calls of one kind, without their times, threads and paths. */
final class Shapes {
  /** Each call's hash, then its number among the socket's records. */
  private final Column calls;

  private long hash;

  Shapes(Spool spool) {
    this.calls = new Column(spool);
  }

  void add(TraceRecord call, long number) {
    boolean moves = call.type.reads() || call.type.writes();
    long shape = Hash.mix(call.type.code, call.result);
    shape = Hash.mix(shape, call.value(moves ? Values.IO_LENGTH : Values.ARGUMENT));
    shape = Hash.mix(shape, moves ? call.value(Values.IO_PIECES) : call.text().hashCode());
    calls.addLong(shape);
    calls.addLong(number);
    hash = Hash.mix(hash, shape);
  }

  long hash() {
    return hash;
  }

  long count() {
    return calls.longCount() / 2;
  }

  /** The call's number among the socket's records, or -1 if there are fewer calls. */
  long recordNumber(long index) {
    return index < count() ? calls.getLong(2 * index + 1) : -1;
  }

  /** The index of the first call that differs, or -1. */
  long mismatch(Shapes other) {
    long shared = Math.min(count(), other.count());
    for (long i = 0; i < shared; i++) {
      if (calls.getLong(2 * i) != other.calls.getLong(2 * i)) {
        return i;
      }
    }
    return count() == other.count() ? -1 : shared;
  }
}
