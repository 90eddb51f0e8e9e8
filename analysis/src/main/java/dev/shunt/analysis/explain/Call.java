package dev.shunt.analysis.explain;

import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;

/** A call that has returned. Its length and offset mean something for reads and writes only. */
record Call(
    Actor actor,
    RecordType type,
    long began,
    long time,
    long length,
    long offset,
    long result,
    String error) {

  static Call of(Actor actor, TraceRecord record) {
    return new Call(
        actor,
        record.type,
        record.time - record.duration,
        record.time,
        record.value(Values.IO_LENGTH),
        record.value(Values.IO_OFFSET),
        record.result,
        record.error);
  }

  boolean metReset() {
    return result == Values.THROWN
        && (error.contains("onnection reset") || error.contains("Broken pipe"));
  }
}
