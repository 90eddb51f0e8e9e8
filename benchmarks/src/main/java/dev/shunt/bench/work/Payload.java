package dev.shunt.bench.work;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;

/**
 * A cursor over an endless stream of known bytes. The sender takes windows of it and the receiver
 * compares with its own cursor, so neither fills a buffer nor allocates.
 */
public final class Payload {
  /** A prime, so that stale bytes from a ring's previous lap never look right. */
  private static final int PERIOD = 8191;

  private final byte[] bytes;
  private final ByteBuffer window;
  private int phase;
  private long position;

  /** Serves pieces of up to {@code longest} bytes. */
  public Payload(int longest) {
    byte[] period = new byte[PERIOD];
    new Random(1).nextBytes(period);
    bytes = new byte[PERIOD + longest];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = period[i % PERIOD];
    }
    window = ByteBuffer.allocateDirect(bytes.length).put(bytes);
  }

  /** How many bytes have been taken or checked. */
  public long position() {
    return position;
  }

  /** Returns the next bytes, in a direct buffer that is valid until the next call. */
  public ByteBuffer next(int length) {
    int start = advance(length);
    return window.limit(start + length).position(start);
  }

  public void writeNext(OutputStream out, int length) throws IOException {
    out.write(bytes, advance(length), length);
  }

  /** Checks that the buffer's remaining bytes come next, without consuming them. */
  public void check(ByteBuffer received) throws IOException {
    int length = received.remaining();
    requireMatch(received.mismatch(next(length)), length);
  }

  public void check(byte[] received) throws IOException {
    int length = received.length;
    int start = advance(length);
    requireMatch(Arrays.mismatch(received, 0, length, bytes, start, start + length), length);
  }

  private void requireMatch(int mismatch, int length) throws IOException {
    if (mismatch >= 0) {
      throw new IOException("wrong byte at offset " + (position - length + mismatch));
    }
  }

  private int advance(int length) {
    int start = phase;
    phase = (start + length) % PERIOD;
    position += length;
    return start;
  }
}
