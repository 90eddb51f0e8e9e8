package dev.shunt.cli.io;

import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.RecordText;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;

/** Calls as the application knows them. */
public final class Calls {
  private Calls() {}

  /** The JDK waits in {@code await} on behalf of a read or a write. */
  public static String describe(TraceRecord record) {
    String text = RecordText.describe(record);
    return record.type == RecordType.AWAIT
        ? text.replaceFirst("await in\\b", "read waits").replaceFirst("await out\\b", "write waits")
        : text;
  }

  public static boolean isReadsWait(TraceRecord record) {
    return record.type == RecordType.AWAIT
        && record.value(Values.AWAIT_EVENT) == SocketCalls.POLL_IN;
  }
}
