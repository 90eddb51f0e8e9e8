package dev.shunt.core.fake;

import dev.shunt.core.os.Memory;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** An address space in which an access out of bounds, or after a free, throws. */
public class FakeMemory extends Memory {
  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final Map<Long, ByteBuffer> regions = new ConcurrentHashMap<>();
  private final List<Long> mappings = new CopyOnWriteArrayList<>();
  private final AtomicLong lastRegion = new AtomicLong();

  public long reserve(int size) {
    long address = lastRegion.incrementAndGet() << 32;
    regions.put(address >> 32, ByteBuffer.allocateDirect(size));
    return address;
  }

  public long reserve(byte[] content) {
    long address = reserve(content.length);
    put(address, content);
    return address;
  }

  public void put(long address, byte[] content) {
    region(address).put((int) address, content);
  }

  public byte[] get(long address, int length) {
    byte[] content = new byte[length];
    region(address).get((int) address, content);
    return content;
  }

  /** An {@code iovec} array that cuts one run of memory into pieces. */
  public long vector(long address, int... lengths) {
    long vector = reserve(16 * lengths.length);
    fillVector(vector, address, lengths);
    return vector;
  }

  public void fillVector(long vector, long address, int... lengths) {
    long next = address;
    for (int i = 0; i < lengths.length; i++) {
      putLong(vector + 16L * i, next);
      putLong(vector + 16L * i + 8, lengths[i]);
      next += lengths[i];
    }
  }

  /** The addresses of the files that are mapped now. */
  public List<Long> mappings() {
    return mappings;
  }

  @Override
  public Region map(FileChannel file, long position, long size) throws IOException {
    long address = lastRegion.incrementAndGet() << 32;
    regions.put(address >> 32, file.map(FileChannel.MapMode.READ_WRITE, position, size));
    mappings.add(address);
    return regionAt(address);
  }

  @Override
  public Region allocate(int size) {
    return regionAt(reserve(size));
  }

  private Region regionAt(long address) {
    return new Region() {
      @Override
      public long address() {
        return address;
      }

      @Override
      public void free() {
        region(address);
        regions.remove(address >> 32);
        mappings.remove(address);
      }
    };
  }

  @Override
  public long getLong(long address) {
    return (long) LONGS.get(region(address), (int) address);
  }

  @Override
  public void putLong(long address, long value) {
    LONGS.set(region(address), (int) address, value);
  }

  @Override
  public long getLongVolatile(long address) {
    return (long) LONGS.getVolatile(region(address), (int) address);
  }

  @Override
  public void putLongRelease(long address, long value) {
    LONGS.setRelease(region(address), (int) address, value);
  }

  @Override
  public boolean compareAndSetLong(long address, long expected, long value) {
    return LONGS.compareAndSet(region(address), (int) address, expected, value);
  }

  @Override
  public void copy(long from, long to, long length) {
    region(to).put((int) to, region(from), (int) from, (int) length);
  }

  @Override
  public void copyFromArray(byte[] from, int offset, long to, int length) {
    region(to).put((int) to, from, offset, length);
  }

  @Override
  public void copyToArray(long from, byte[] to, int offset, int length) {
    region(from).get((int) from, to, offset, length);
  }

  private ByteBuffer region(long address) {
    ByteBuffer region = regions.get(address >> 32);
    if (region == null) {
      throw new AssertionError("access to unmapped memory");
    }
    return region;
  }
}
