package dev.shunt.agent.system;

import dev.shunt.core.os.Memory;
import java.io.IOException;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;
import sun.nio.ch.ShuntJdk;

/** Memory through the JDK's internal {@code Unsafe}, which needs no flag and prints no warning. */
public final class UnsafeMemory extends Memory {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long BUFFER_ADDRESS = UNSAFE.objectFieldOffset(Buffer.class, "address");

  /** Where a byte array's elements begin. Unsafe's own constant changed its type in JDK 25. */
  private static final long FIRST_BYTE = UNSAFE.getLong(ByteBuffer.allocate(0), BUFFER_ADDRESS);

  // They keep the JIT from making that array in line, or not at all.
  private volatile int none;

  @SuppressWarnings("UnusedVariable")
  private volatile @Nullable Object sink;

  @Override
  public Region map(FileChannel file, long position, long size) throws IOException {
    // An interruptible call would also unregister the socket channel that this thread is inside.
    ShuntJdk.makeUninterruptible(file);
    return new BufferRegion(file.map(FileChannel.MapMode.READ_WRITE, position, size));
  }

  @Override
  public long getLong(long address) {
    return UNSAFE.getLong(null, address);
  }

  @Override
  public void putLong(long address, long value) {
    UNSAFE.putLong(null, address, value);
  }

  @Override
  public long getLongVolatile(long address) {
    return UNSAFE.getLongVolatile(null, address);
  }

  @Override
  public void putLongRelease(long address, long value) {
    UNSAFE.putLongRelease(null, address, value);
  }

  @Override
  public boolean compareAndSetLong(long address, long expected, long value) {
    return UNSAFE.compareAndSetLong(null, address, expected, value);
  }

  /** The JVM throws on the way back from its own code, where arrays of arrays are made. */
  @Override
  public void raiseFault() {
    try {
      sink = new byte[none][none][none];
    } catch (OutOfMemoryError afterTheSameDetour) {
      // No other error was pending, then.
    }
    super.raiseFault();
  }

  @Override
  public void copy(long from, long to, long length) {
    UNSAFE.copyMemory(from, to, length);
  }

  @Override
  public void copyFromArray(byte[] from, int offset, long to, int length) {
    UNSAFE.copyMemory(from, FIRST_BYTE + offset, null, to, length);
  }

  @Override
  public void copyToArray(long from, byte[] to, int offset, int length) {
    UNSAFE.copyMemory(null, from, to, FIRST_BYTE + offset, length);
  }

  /** Not a direct buffer, which would count against the application's limit and wait for room. */
  @Override
  public Region allocate(int size) {
    long address = UNSAFE.allocateMemory(size);
    return new Region() {
      @Override
      public long address() {
        return address;
      }

      @Override
      public void free() {
        UNSAFE.freeMemory(address);
      }
    };
  }

  private static final class BufferRegion implements Region {
    private final ByteBuffer buffer;

    BufferRegion(ByteBuffer buffer) {
      this.buffer = buffer;
    }

    @Override
    public long address() {
      return UNSAFE.getLong(buffer, BUFFER_ADDRESS);
    }

    @Override
    public void free() {
      UNSAFE.invokeCleaner(buffer);
    }
  }
}
