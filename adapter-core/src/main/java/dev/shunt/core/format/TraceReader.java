package dev.shunt.core.format;

import dev.shunt.core.os.Word;
import java.io.Closeable;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** Reads one process's file from its start, in fixed memory, even while it is being written. */
@SuppressWarnings("EnumOrdinal") // The format fixes the order.
public final class TraceReader implements Closeable {
  private static final int MAX_RECORD =
      Layout.MAX_LENGTH_BYTES + Layout.MAX_BODY + Layout.CHECKSUM_SIZE + 7 + Layout.COUNTERS_SIZE;
  private static final int MAX_REREADS = 64;
  private static final TraceRecord.Phase[] PHASES = TraceRecord.Phase.values();

  private final Path path;
  private final FileChannel file;
  private final ByteBuffer buffer =
      ByteBuffer.allocate(2 * MAX_RECORD).order(ByteOrder.LITTLE_ENDIAN);
  private final CRC32C checksum = new CRC32C();

  private Layout.Status status = Layout.Status.RECORDING;
  private long end;
  private long bufferStart;
  private long lastTime;
  private boolean truncated;

  /**
   * Reads as far as the file had been written when it was opened, and no further than the limit.
   */
  public TraceReader(Path path, long limit) throws IOException {
    this.path = path;
    this.file = FileChannel.open(path);
    try {
      readHeader();
    } catch (IOException unusable) {
      file.close();
      throw unusable;
    }
    truncated = file.size() < Math.min(end, limit);
    end = Math.min(Math.min(end, limit), file.size());
    bufferStart = Layout.HEADER_SIZE;
    buffer.limit(0);
  }

  /** Returns false at the end. */
  public boolean next(TraceRecord into) throws IOException {
    while (position() < end) {
      fill();
      long start = position();
      try {
        if (readRecord(into)) {
          return true;
        }
      } catch (BufferUnderflowException cutOff) {
        if (!truncated) {
          throw damagedAt(start);
        }
        end = start;
        buffer.position((int) (start - bufferStart));
      }
    }
    return false;
  }

  /** Extends the reading to all that has been written by now, whatever the limit was. */
  public void catchUp() throws IOException {
    bufferStart = position();
    try {
      buffer.clear();
      readHeader();
    } finally {
      buffer.limit(0);
    }
  }

  /** Where the next record starts. Give it as a later reader's limit to see the same records. */
  public long position() {
    return bufferStart + buffer.position();
  }

  public long end() {
    return end;
  }

  public Layout.Status status() {
    return status;
  }

  /** Whether the file is shorter than what was written to it. */
  public boolean isTruncated() {
    return truncated;
  }

  /** Whether the process that writes the file is alive. */
  public boolean isBeingWritten() {
    try (FileLock lock = file.tryLock(0, Long.MAX_VALUE, true)) {
      return lock == null;
    } catch (OverlappingFileLockException heldInThisJvm) {
      return true;
    } catch (IOException cannotTell) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private void readHeader() throws IOException {
    buffer.limit(Layout.HEADER_SIZE);
    readFully(0);
    if (buffer.position() == 0) {
      throw new TraceException(path, "the file is empty");
    }
    if (buffer.position() < Long.BYTES || buffer.getLong(Layout.MAGIC_AT) != Layout.MAGIC) {
      throw new TraceException(path, "not a Shunt trace");
    }
    if (buffer.hasRemaining()) {
      throw new TraceException(path, "the trace is cut off inside its header");
    }
    long version = buffer.getLong(Layout.VERSION_AT);
    if (version > Layout.VERSION) {
      throw new TraceException(
          path,
          "trace format "
              + version
              + " needs a newer Shunt; this one reads up to "
              + Layout.VERSION);
    }
    long endWord = untorn(buffer.getLong(Layout.END_AT), Layout.END_AT);
    if (version < 1 || !Word.isIntact(endWord)) {
      throw damagedAt(0);
    }
    end = Word.value(endWord) >> Layout.STATUS_BITS;
    status = Layout.Status.values()[(int) endWord & ((1 << Layout.STATUS_BITS) - 1)];
  }

  /** Makes sure that the buffer holds the whole next record, if the file does. */
  private void fill() throws IOException {
    if (buffer.remaining() >= MAX_RECORD || bufferStart + buffer.limit() >= end) {
      return;
    }
    bufferStart = position();
    buffer.compact().limit((int) Math.min(buffer.capacity(), end - bufferStart));
    readFully(bufferStart);
    buffer.flip();
  }

  private void readFully(long from) throws IOException {
    int count = 0;
    while (buffer.hasRemaining() && count >= 0) {
      count = file.read(buffer, from + buffer.position());
    }
  }

  /** Returns false for a type that this version does not know. */
  private boolean readRecord(TraceRecord into) throws IOException {
    long at = position();
    int start = buffer.position();
    long length = getUnsigned();
    if (length < 2 || length > Layout.MAX_BODY) {
      throw damagedAt(at);
    }
    if (length + Layout.CHECKSUM_SIZE > buffer.remaining()) {
      throw new BufferUnderflowException();
    }
    int bodyEnd = buffer.position() + (int) length;
    checksum.reset();
    checksum.update(buffer.array(), start, bodyEnd - start);
    RecordType type = RecordType.ofCode(buffer.get() & 0xFF);
    int phase = buffer.get() & 0xFF;
    if ((int) checksum.getValue() != buffer.getInt(bodyEnd) || phase >= PHASES.length) {
      throw damagedAt(at);
    }
    into.reset(type == null ? RecordType.PROCESS : type, PHASES[phase], 0);
    if (!readBody(into, bodyEnd)) {
      throw damagedAt(at);
    }
    buffer.position(bodyEnd + Layout.CHECKSUM_SIZE);
    if (into.phase == TraceRecord.Phase.REPEAT && !readCounters(into)) {
      throw damagedAt(at);
    }
    return type != null;
  }

  private boolean readBody(TraceRecord into, int bodyEnd) {
    lastTime += getSigned();
    into.time = lastTime;
    into.thread = getUnsigned();
    into.subject = getUnsigned();
    if (into.hasResult()) {
      into.duration = getUnsigned();
      into.result = getSigned();
    }
    long values = getUnsigned();
    if (values < 0 || values > Layout.MAX_VALUES) {
      return false;
    }
    for (long i = 0; i < values; i++) {
      into.add(getSigned());
    }
    long dataLength = getUnsigned();
    if (dataLength < 0 || dataLength > Math.min(Layout.MAX_DATA, bodyEnd - buffer.position())) {
      return false;
    }
    buffer.get(into.reserveData((int) dataLength), 0, (int) dataLength);
    if (buffer.position() < bodyEnd) {
      into.error =
          new String(
              buffer.array(),
              buffer.position(),
              bodyEnd - buffer.position(),
              StandardCharsets.UTF_8);
    }
    return true;
  }

  private boolean readCounters(TraceRecord into) throws IOException {
    boolean padded = true;
    while (position() < Layout.countersAt(position())) {
      padded &= buffer.get() == 0;
    }
    long at = position();
    long count = untorn(buffer.getLong(), at);
    long micros = untorn(buffer.getLong(), at + Long.BYTES);
    if (!padded || !Word.isIntact(count) || !Word.isIntact(micros)) {
      return false;
    }
    into.repeats = Word.value(count) >> 1;
    into.insideRepeat = (count & 1) != 0;
    into.lastRepeatTime = into.time + 1000 * Word.value(micros);
    return true;
  }

  /**
   * The kernel may copy a word piecemeal while the writer changes it. Damage lasts and a tear does
   * not, so a word that fails its check is read again.
   */
  private long untorn(long word, long position) throws IOException {
    long latest = word;
    for (int i = 0; i < MAX_REREADS && !Word.isIntact(latest); i++) {
      ByteBuffer again = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
      file.read(again, position);
      latest = again.getLong(0);
    }
    return latest;
  }

  private long getSigned() {
    long folded = getUnsigned();
    return (folded >>> 1) ^ -(folded & 1);
  }

  private long getUnsigned() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      byte next = buffer.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        break;
      }
    }
    return value;
  }

  private TraceException damagedAt(long position) {
    return new TraceException(path, "the trace is damaged at byte " + position);
  }
}
