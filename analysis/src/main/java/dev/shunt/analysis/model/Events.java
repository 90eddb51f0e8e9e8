package dev.shunt.analysis.model;

import dev.shunt.analysis.secret.Masking;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One pass over the records of several processes, in time order. A record's times count from the
 * start of the trace, and it is valid until the next call of {@link #next}. All payload is read
 * through here, and has its credentials masked unless the trace was {@link Trace#revealed}.
 */
public final class Events implements Closeable {
  static final int RECORDS_PER_UPDATE = 1 << 16;

  private static final class Source {
    final TracedProcess process;
    final Predicate<TracedSocket> wanted;
    final Parts reader;
    final TraceRecord record = new TraceRecord();

    final @Nullable Masking masking;
    byte[] realPayload = new byte[0];
    long place;
    @Nullable TracedSocket socket;

    Source(TracedProcess process, Predicate<TracedSocket> wanted, boolean reveals)
        throws IOException {
      this.wanted = wanted;
      this.process = process;
      this.masking = reveals ? null : new Masking();
      this.reader = new Parts(process.parts());
    }

    boolean advance() throws IOException {
      boolean found;
      do {
        found = reader.next(record);
        place++;
        socket =
            record.type == RecordType.STACK || record.type == RecordType.SELECT
                ? null
                : process.socket(record.subject);
      } while (found && socket != null && !wanted.test(socket));
      if (found && masking != null) {
        if (record.type.holdsPayload()) {
          realPayload =
              realPayload.length < record.dataLength ? new byte[record.data.length] : realPayload;
          System.arraycopy(record.data, 0, realPayload, 0, record.dataLength);
        }
        masking.apply(record);
        if (socket != null && socket.lastRecord == place) {
          masking.forget(record.subject);
        }
      }
      record.time += process.clockShift;
      record.lastRepeatTime += record.phase == TraceRecord.Phase.REPEAT ? process.clockShift : 0;
      return found;
    }
  }

  private final List<Source> sources = new ArrayList<>();
  private final PriorityQueue<Source> waiting =
      new PriorityQueue<>(Comparator.comparingLong(source -> source.record.time));
  private final Progress progress;
  private final long totalBytes;
  private @Nullable Source current;
  private long count;

  Events(
      List<TracedProcess> processes,
      Predicate<TracedSocket> wanted,
      boolean reveals,
      Progress progress)
      throws IOException {
    this.progress = progress;
    this.totalBytes =
        processes.stream()
            .flatMap(process -> process.parts().stream())
            .mapToLong(Parts.Part::end)
            .sum();
    try {
      for (TracedProcess process : processes) {
        Source source = new Source(process, wanted, reveals);
        sources.add(source);
        if (source.advance()) {
          waiting.add(source);
        }
      }
    } catch (IOException failure) {
      close();
      throw failure;
    }
  }

  /** Moves to the next record. Returns false at the end. */
  public boolean next() throws IOException {
    if (current != null && current.advance()) {
      waiting.add(current);
    }
    current = waiting.poll();
    if (++count % RECORDS_PER_UPDATE == 0) {
      progress.update(
          sources.stream().mapToLong(source -> source.reader.position()).sum(), totalBytes);
    }
    return current != null;
  }

  public TraceRecord record() {
    return Objects.requireNonNull(current).record;
  }

  /**
   * Starts with the record's payload as it was. That is to search and decode, and never to show.
   */
  public byte[] realPayload() {
    Source source = Objects.requireNonNull(current);
    return source.masking == null ? source.record.data : source.realPayload;
  }

  public TracedProcess process() {
    return Objects.requireNonNull(current).process;
  }

  /** The record's subject, if that is a socket. */
  public @Nullable TracedSocket socket() {
    return Objects.requireNonNull(current).socket;
  }

  /**
   * Whether the record is its socket's last, so that a reader can let go of what it keeps of that.
   */
  public boolean endsSocket() {
    Source source = Objects.requireNonNull(current);
    return source.socket != null && source.socket.lastRecord == source.place;
  }

  @Override
  public void close() throws IOException {
    progress.update(totalBytes, totalBytes);
    for (Source source : sources) {
      source.reader.close();
    }
  }
}
