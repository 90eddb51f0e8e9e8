package dev.shunt.core.trace;

import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.util.zip.CRC32C;

/** One direction's bytes inside TLS. Under the recorder's monitor. */
final class PlaintextLog {
  private final CRC32C digest = new CRC32C();
  private long offset;

  void add(Recorder recorder, long socket, int direction, byte[] bytes) {
    for (int done = 0; done < bytes.length; ) {
      int step =
          (int) Math.min(bytes.length - done, Values.BLOCK_SIZE - offset % Values.BLOCK_SIZE);
      int kept = (int) Math.max(0, Math.min(step, recorder.payloadLimit - offset));
      TraceRecord note =
          recorder.note(RecordType.PLAINTEXT, socket).add(direction).add(offset).add(step);
      System.arraycopy(bytes, done, note.reserveData(kept), 0, kept);
      digest.update(bytes, done, step);
      recorder.emit(note.add(recorder.payloadLimit == 0 ? -1 : digest.getValue()));
      done += step;
      offset += step;
      if (offset % Values.BLOCK_SIZE == 0) {
        digest.reset();
      }
    }
  }
}
