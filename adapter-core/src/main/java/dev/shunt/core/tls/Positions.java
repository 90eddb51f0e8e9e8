package dev.shunt.core.tls;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where some buffers stood as an engine's call began, which tells what it has moved. */
final class Positions {
  private final List<ByteBuffer> buffers = new ArrayList<>();
  private final int[] starts;

  /** Takes a buffer, or an array of them. Anything else is for the engine to refuse. */
  Positions(@Nullable Object given) {
    for (Object each : given instanceof ByteBuffer[] all ? all : new Object[] {given}) {
      if (each instanceof ByteBuffer buffer) {
        buffers.add(buffer);
      }
    }
    starts = new int[buffers.size()];
    for (int i = 0; i < starts.length; i++) {
      starts[i] = buffers.get(i).position();
    }
  }

  /** So many of the bytes that lie ahead, and zeros if there are fewer. */
  byte[] ahead(int count) {
    byte[] bytes = new byte[count];
    for (int i = 0, done = 0; i < starts.length && done < count; i++) {
      int step = Math.min(count - done, buffers.get(i).remaining());
      buffers.get(i).get(starts[i], bytes, done, step);
      done += step;
    }
    return bytes;
  }

  /** The first of the bytes that have moved, and zeros if there are fewer. */
  byte[] moved(int count) {
    byte[] bytes = new byte[count];
    for (int i = 0, done = 0; i < starts.length && done < count; i++) {
      int step = Math.min(count - done, buffers.get(i).position() - starts[i]);
      if (step > 0) {
        buffers.get(i).get(starts[i], bytes, done, step);
        done += step;
      }
    }
    return bytes;
  }

  void rewind() {
    for (int i = 0; i < starts.length; i++) {
      buffers.get(i).position(starts[i]);
    }
  }
}
