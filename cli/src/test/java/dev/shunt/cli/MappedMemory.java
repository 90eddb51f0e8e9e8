package dev.shunt.cli;

import dev.shunt.core.os.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;

/** What one thread needs to write a trace. An address is a buffer's number and an index. */
public final class MappedMemory extends Memory {
  private record Mapped(long address) implements Region {
    @Override
    public void free() {}
  }

  private final List<ByteBuffer> buffers = new ArrayList<>();

  @Override
  public Region map(FileChannel file, long position, long size) throws IOException {
    return add(file.map(FileChannel.MapMode.READ_WRITE, position, size));
  }

  @Override
  public Region allocate(int size) {
    return add(ByteBuffer.allocate(size));
  }

  @Override
  public long getLong(long address) {
    return at(address).getLong();
  }

  @Override
  public void putLong(long address, long value) {
    at(address).putLong(value);
  }

  @Override
  public long getLongVolatile(long address) {
    return getLong(address);
  }

  @Override
  public void putLongRelease(long address, long value) {
    putLong(address, value);
  }

  @Override
  public boolean compareAndSetLong(long address, long expected, long value) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void copy(long from, long to, long length) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void copyFromArray(byte[] from, int offset, long to, int length) {
    at(to).put(from, offset, length);
  }

  @Override
  public void copyToArray(long from, byte[] to, int offset, int length) {
    at(from).get(to, offset, length);
  }

  private Region add(ByteBuffer buffer) {
    buffers.add(buffer.order(ByteOrder.nativeOrder()));
    return new Mapped((long) buffers.size() << 32);
  }

  private ByteBuffer at(long address) {
    return buffers.get((int) (address >> 32) - 1).position((int) address);
  }
}
