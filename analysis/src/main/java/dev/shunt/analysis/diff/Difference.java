package dev.shunt.analysis.diff;

import dev.shunt.analysis.protocol.Direction;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One way in which two runs differ.
 *
 * @param sentence raw text: escape it before showing it
 * @param first null if the first run has no such place
 * @param ambiguous whether the two places might as well have been matched with others
 * @param blockLength for a block, how many bytes from the offsets on hold the difference
 */
public record Difference(
    Kind kind,
    String sentence,
    @Nullable Direction direction,
    @Nullable Place first,
    @Nullable Place second,
    boolean ambiguous,
    long blockLength) {
  /** What differs. */
  public enum Kind {
    BYTES,
    /** Bytes beyond the stored payload. */
    BLOCK,
    LENGTH,
    ENDING,
    CALLS,
    /** One run lacks it, as with the next two. */
    EXCHANGE,
    CONNECTION,
    PROCESS,
    /** A run never left TCP. */
    RING
  }

  static Difference ofRun(Kind kind, String sentence) {
    return new Difference(kind, sentence, null, null, null, false, 0);
  }

  List<Place> places() {
    return Stream.of(first, second).filter(Objects::nonNull).toList();
  }

  /**
   * By the first run's clock, unless only the second has the call. What has no place comes last.
   */
  long time() {
    if (first != null && (first.isExact() || second == null || !second.isExact())) {
      return first.time();
    }
    return second != null ? second.time() : Long.MAX_VALUE;
  }
}
