package dev.shunt.analysis.search;

import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.util.regex.Pattern;

/** What a program has done with one socket, as far as a verdict on a hard fault needs it. */
final class Usage {
  static final long FOREVER = Long.MAX_VALUE;

  /** The JDK's threads that close what the collector has found. */
  private static final Pattern COLLECTOR = Pattern.compile("Cleaner-\\d+|Common-Cleaner|Finalizer");

  /** Of the present read; 0 outside one. */
  long deadline;

  /** The thread that wrote last, and when; 0 if none has. */
  long asker;

  long askedTime;
  long lastUse;
  boolean watched;
  boolean closed;

  /** The thread that first met an error, an end or a timeout; 0 if none has. */
  long witness;

  /** The timeouts that were fired early, since bytes were last read. */
  int timeouts;

  private long firstTimeout;
  private long firstLeft;
  long lastTimeout;
  long lastLeft;
  long timedOutThread;

  /** How many requests got an answer that was older than they, and the stack of the first. */
  int oldAnswers;

  long oldAnswerThread;
  long oldAnswerStack;
  boolean caughtUp;

  /**
   * @param struck whether the fault has fired on this socket
   */
  void accept(TraceRecord record, TracedProcess process, boolean struck) {
    RecordType type = record.type;
    if (type.reads() || type.writes() || type == RecordType.AWAIT) {
      lastUse = Math.max(record.time, record.lastRepeatTime);
      boolean mayTimeOut = type == RecordType.AWAIT && record.value(Values.AWAIT_NANOS) > 0;
      if (struck
          && witness == 0
          && (mayTimeOut
              || record.result == Values.THROWN
              || record.result == SocketCalls.END_OF_STREAM)) {
        witness = record.thread;
      }
    }
    switch (type) {
      case AWAIT -> await(record);
      case READ, SCATTER -> read(record);
      case WRITE, GATHER, TRANSFER -> {
        asker = record.thread;
        askedTime = record.time;
      }
      case INTEREST -> watched = record.value(Values.INTEREST_OPS) > 0;
      case AWAIT_ASYNC -> watched = true;
      case CLOSE, PRE_CLOSE -> {
        closed |= !COLLECTOR.matcher(process.threadName(record.thread)).matches();
        deadline = 0;
      }
      case LAG -> lag(record);
      default -> {}
    }
  }

  /** Whether each timeout is what is left up to one deadline. */
  boolean countsDown() {
    return firstLeft - lastLeft > (lastTimeout - firstTimeout) / 2;
  }

  /** A loop that retries after each short timeout is one record, so it keeps its first deadline. */
  private void await(TraceRecord record) {
    long left = record.value(Values.AWAIT_NANOS);
    if ((record.value(Values.AWAIT_EVENT) & SocketCalls.POLL_IN) == 0) {
      return;
    }
    if (record.result != Values.THROWN) {
      deadline = left == 0 ? FOREVER : record.time + Math.min(left, FOREVER / 2);
      return;
    }
    deadline = 0;
    if (timeouts++ == 0) {
      firstTimeout = record.time;
      firstLeft = left;
    }
    lastTimeout = record.time;
    lastLeft = left;
    timedOutThread = record.thread;
  }

  private void read(TraceRecord record) {
    if (record.phase == TraceRecord.Phase.ENTER) {
      deadline = FOREVER;
    } else if (record.result != SocketCalls.WOULD_BLOCK) {
      deadline = 0;
      timeouts = 0;
      // Bytes show that a timed wait has not ended the connection's use.
      witness = record.result > 0 ? 0 : witness;
    }
  }

  private void lag(TraceRecord note) {
    caughtUp = note.value(Values.LAG_BEHIND) == 0;
    if (!caughtUp && oldAnswers++ == 0) {
      oldAnswerThread = note.thread;
      oldAnswerStack = note.value(Values.LAG_STACK);
    }
  }
}
