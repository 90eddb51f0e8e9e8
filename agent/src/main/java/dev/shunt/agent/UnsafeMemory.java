package dev.shunt.agent;

import dev.shunt.core.Memory;
import java.io.IOException;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import jdk.internal.misc.Unsafe;
import sun.nio.ch.ShuntJdk;

/** Memory through the JDK's internal {@code Unsafe}, which needs no flag and prints no warning. */
final class UnsafeMemory extends Memory {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long BUFFER_ADDRESS = UNSAFE.objectFieldOffset(Buffer.class, "address");

  private static final byte CANARY = (byte) 0xa5;

  /** Where a byte array's elements begin. Unsafe's own constant changed its type in JDK 25. */
  private static final long FIRST_BYTE = UNSAFE.getLong(ByteBuffer.allocate(0), BUFFER_ADDRESS);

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

  /**
   * The JVM abandons a copy that faults, and says so only later. The last byte tells at once: it
   * keeps whatever was put there before.
   */
  @Override
  public void copyChecked(long from, long to, long length) throws IOException {
    long last = length - 1;
    if (!overwrites(CANARY, from, to, length)
        && !overwrites((byte) ~CANARY, from + last, to + last, 1)) {
      throw new IOException("Bad address");
    }
  }

  private static boolean overwrites(byte canary, long from, long to, long length) {
    UNSAFE.putByte(to + length - 1, canary);
    UNSAFE.copyMemory(from, to, length);
    return UNSAFE.getByte(to + length - 1) != canary;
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
