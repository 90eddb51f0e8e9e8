package dev.shunt.analysis.diff;

import dev.shunt.analysis.model.TracedProcess;
import org.jspecify.annotations.Nullable;

/**
 * How one direction ended. It leaves out what timing decides: which end closed first, whether it
 * closed or exited, whether the other stayed to see it, and which of two was killed first.
 */
enum Ending {
  FINISHED("ended in good order"),
  OPEN("was still open when the run stopped"),
  UNNOTICED("was ended by its writer, but its reader went on waiting"),
  BROKEN("broke: a read or a write threw");

  final String phrase;

  Ending(String phrase) {
    this.phrase = phrase;
  }

  static Ending of(@Nullable End writer, @Nullable End reader) {
    if (writer != null && writer.writeFailed) {
      return wasKilledOpen(reader) ? OPEN : BROKEN;
    }
    if (reader != null && reader.readFailed) {
      return wasKilledOpen(writer) ? OPEN : BROKEN;
    }
    if (writer != null && writer.hasFinishedWriting() && !sawKilled(writer, reader)) {
      return reader != null && reader.insideRead && !reader.isGone() && !reader.sawEndOfStream
          ? UNNOTICED
          : FINISHED;
    }
    if (reader == null || sawKilled(reader, writer)) {
      return OPEN;
    }
    return reader.isGone() || reader.sawEndOfStream ? FINISHED : OPEN;
  }

  private static boolean sawKilled(End witness, @Nullable End peer) {
    return (witness.sawEndOfStream || witness.readFailed) && wasKilledOpen(peer);
  }

  private static boolean wasKilledOpen(@Nullable End end) {
    return end != null
        && !end.hasFinishedWriting()
        && end.socket.process().ending() == TracedProcess.Ending.KILLED;
  }
}
