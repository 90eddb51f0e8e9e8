package dev.shunt.it.hardship;

import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;

/** What one end has received. Each byte of a stream is its offset's low bits, which it checks. */
final class Inbox {
  interface Source {
    int read(ByteBuffer into) throws Exception;

    static Source of(Socket socket) {
      return into -> {
        byte[] bytes = new byte[into.remaining()];
        int count = socket.getInputStream().read(bytes);
        into.put(bytes, 0, Math.max(0, count));
        return count;
      };
    }
  }

  private long received;
  private long reported;
  private String ending = "";

  static byte[] stream(long offset, int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = byteAt(offset + i);
    }
    return bytes;
  }

  /** Without the addresses that Netty adds. */
  static String describe(Throwable thrown) {
    return thrown instanceof ExecutionException
        ? describe(thrown.getCause())
        : thrown.toString().replaceAll(": (localhost)?/127.*", "");
  }

  void fillFrom(Source source) {
    try {
      ByteBuffer buffer = ByteBuffer.allocate(64 << 10);
      while (source.read(buffer.clear()) >= 0) {
        add(buffer.flip());
      }
      end("the end");
    } catch (Exception failure) {
      end(describe(failure));
    }
  }

  synchronized void add(ByteBuffer bytes) {
    while (bytes.hasRemaining()) {
      if (bytes.get() != byteAt(received++)) {
        end("a wrong byte at " + received);
      }
    }
    notifyAll();
  }

  synchronized void end(String how) {
    ending = ending.isEmpty() ? how : ending;
    notifyAll();
  }

  /** Waits for so many new bytes or an ending, and tells what has come since the last call. */
  synchronized String await(long bytes, Duration limit) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (received - reported < bytes && ending.isEmpty() && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    long count = Math.min(bytes, received - reported);
    reported += count;
    return count
        + " bytes"
        + (count == bytes ? "" : ", then " + (ending.isEmpty() ? "silence" : ending));
  }

  private static byte byteAt(long offset) {
    return (byte) (offset % 251);
  }
}
