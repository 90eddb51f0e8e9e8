package dev.shunt.core.os;

import java.io.IOException;
import java.nio.channels.FileChannel;

/**
 * Memory outside the heap, by address. An agent loads one subclass, so the JIT inlines every call.
 */
public abstract class Memory {
  private static final byte[] ZEROS = new byte[4096];

  /** A mapped file or an allocation. Touching it after {@link #free} crashes the JVM. */
  public interface Region {
    long address();

    void free();
  }

  /**
   * Maps part of a file, growing it if need be. A pending interrupt has no effect, and the calling
   * thread's own interruptible channel stays interruptible.
   */
  public abstract Region map(FileChannel file, long position, long size) throws IOException;

  public abstract long getLong(long address);

  public abstract void putLong(long address, long value);

  public abstract long getLongVolatile(long address);

  public abstract void putLongRelease(long address, long value);

  public abstract boolean compareAndSetLong(long address, long expected, long value);

  /** An access has faulted. Throws the JVM's error for it now, so that it cannot come later. */
  public void raiseFault() {
    throw new InternalError("a mapped file has been truncated");
  }

  public abstract void copy(long from, long to, long length);

  public void clear(long address, long length) {
    for (long done = 0; done < length; done += ZEROS.length) {
      copyFromArray(ZEROS, 0, address + done, (int) Math.min(ZEROS.length, length - done));
    }
  }

  /** The caller checks the array's bounds. */
  public abstract void copyFromArray(byte[] from, int offset, long to, int length);

  /** The caller checks the array's bounds. */
  public abstract void copyToArray(long from, byte[] to, int offset, int length);

  public abstract Region allocate(int size);
}
