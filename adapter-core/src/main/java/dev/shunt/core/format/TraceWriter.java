package dev.shunt.core.format;

import dev.shunt.core.os.Memory;
import dev.shunt.core.os.Probe;
import dev.shunt.core.os.Word;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Appends records to a mapped file, where they outlive a SIGKILL without a system call each. One
 * thread at a time may use it, and none after {@link #close}.
 *
 * <p>The file is locked and mapped only for the first record after the process's own. Either step
 * starts the JDK's networking, which reads settings that the application may not have made yet.
 */
@SuppressWarnings("EnumOrdinal") // The format fixes the order.
public final class TraceWriter {
  /** The file has reached the size that the user allows. */
  public static final class LimitReached extends IOException {}

  private static final int MIN_GROWTH = 64 << 10;
  private static final int USUAL_GROWTH = 1 << 20;
  private static final int MAX_GROWTH = 256 << 20;

  private final Memory memory;
  private final Probe probe;
  private final RandomAccessFile file;
  private final long limit;
  private final RecordEncoder encoder = new RecordEncoder();
  private final byte[] zeros = new byte[8192];

  /** All stay mapped, since any may hold counters that still change. */
  private final List<Memory.Region> regions = new ArrayList<>();

  /** The header's address; 0 until the file is mapped. */
  private long header;

  private long end = Layout.HEADER_SIZE;
  private long reservedEnd = end;

  /** Added to a position in the newest region, this gives its address. */
  private long addressShift;

  /** Creates the file, readable by its owner only. */
  public TraceWriter(Path path, long limit, Memory memory) throws IOException {
    this.memory = memory;
    this.probe = new Probe(memory);
    this.limit = limit;
    this.file = PrivateFile.create(path);
    try {
      ByteBuffer start = ByteBuffer.allocate(Layout.HEADER_SIZE).order(ByteOrder.LITTLE_ENDIAN);
      start.putLong(Layout.MAGIC_AT, Layout.MAGIC).putLong(Layout.VERSION_AT, Layout.VERSION);
      file.write(start.putLong(Layout.END_AT, endWord(Layout.Status.RECORDING)).array());
    } catch (IOException noRoom) {
      file.close();
      Files.delete(path);
      throw noRoom;
    }
  }

  /** Returns the address of a REPEAT's counters, for {@link #count}; else 0. */
  public long append(TraceRecord record) throws IOException {
    try {
      return appendUnguarded(record);
    } catch (InternalError fault) {
      throw truncated();
    }
  }

  private long appendUnguarded(TraceRecord record) throws IOException {
    encoder.encode(record);
    int length = encoder.end - encoder.start;
    boolean counted = record.phase == TraceRecord.Phase.REPEAT;
    long next = counted ? Layout.countersAt(end + length) + Layout.COUNTERS_SIZE : end + length;
    if (next > limit) {
      throw new LimitReached();
    }
    if (header == 0 && record.type == RecordType.PROCESS) {
      file.seek(end);
      file.write(encoder.bytes, encoder.start, length);
      reservedEnd = next;
    } else {
      if (header == 0) {
        lockAndMap(next);
      } else if (next > reservedEnd) {
        grow(end & ~7L, next);
      }
      memory.copyFromArray(encoder.bytes, encoder.start, addressShift + end, length);
      probe.require(addressShift + next - 1);
    }
    long counters = counted ? addressShift + next - Layout.COUNTERS_SIZE : 0;
    if (counted) {
      count(counters, 0, false, 0);
    }
    end = next;
    publish(Layout.Status.RECORDING);
    return counters;
  }

  public void count(long counters, long repeats, boolean inside, long nanosSinceRecord)
      throws IOException {
    try {
      memory.putLongRelease(counters + Long.BYTES, Word.of(nanosSinceRecord / 1000));
      memory.putLongRelease(counters, Word.of(repeats << 1 | (inside ? 1 : 0)));
      probe.require(counters + Long.BYTES);
    } catch (InternalError fault) {
      throw truncated();
    }
  }

  public void close(Layout.Status status) throws IOException {
    try (file) {
      requireWhole();
      publish(status);
      file.setLength(end);
    } catch (InternalError fault) {
      throw truncated();
    } finally {
      for (Memory.Region region : regions) {
        region.free();
      }
    }
  }

  /** Writing to a file that somebody has emptied would fill it with zeros. */
  private void requireWhole() throws IOException {
    if (file.length() < reservedEnd) {
      throw truncated();
    }
  }

  private static IOException truncated() {
    return new IOException("its file has been truncated");
  }

  private void publish(Layout.Status status) throws IOException {
    if (header != 0) {
      memory.putLongRelease(header + Layout.END_AT, endWord(status));
      probe.require(header + Layout.END_AT);
    } else {
      ByteBuffer word = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
      file.seek(Layout.END_AT);
      file.write(word.putLong(endWord(status)).array());
    }
  }

  private long endWord(Layout.Status status) {
    return Word.of(end << Layout.STATUS_BITS | status.ordinal());
  }

  private void lockAndMap(long needed) throws IOException {
    try {
      // The lock tells readers that the process is alive.
      file.getChannel().tryLock();
    } catch (IOException noLocksHere) {
      // They will take it for killed.
    }
    grow(0, needed);
    header = addressShift;
  }

  /** Writes the pages before mapping them: on a full disk, touching a sparse one is fatal. */
  private void grow(long from, long needed) throws IOException {
    long growth =
        Math.max(Math.min(Math.max(end, MIN_GROWTH), USUAL_GROWTH), Math.min(end / 64, MAX_GROWTH));
    long wanted = Math.min(limit, needed + growth);
    requireWhole();
    file.seek(reservedEnd);
    for (long left = wanted - reservedEnd; left > 0; left -= zeros.length) {
      file.write(zeros, 0, (int) Math.min(left, zeros.length));
    }
    Memory.Region region = memory.map(file.getChannel(), from, wanted - from);
    regions.add(region);
    addressShift = region.address() - from;
    reservedEnd = wanted;
  }
}
