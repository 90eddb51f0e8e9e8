package dev.shunt.analysis.diff;

import dev.shunt.analysis.Trouble;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Walks over stored bytes, with each masked stretch as one token. */
final class Cursor {
  static final int END = -1;
  static final int MASKED = 256;

  private static final int NOWHERE = Integer.MAX_VALUE;

  /** Lets a mask see all of the bytes at once, so that no chunk's boundary can hide a match. */
  private record Latin1(Column bytes, long from, int length) implements CharSequence {
    @Override
    public char charAt(int index) {
      return (char) bytes.get(from + index);
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return new Latin1(bytes, from + start, end - start);
    }

    @Override
    public String toString() {
      return new String(chars().toArray(), 0, length);
    }
  }

  private final Column bytes;
  private final long to;
  private final Matcher[] matchers;
  private final int[] matchStarts;
  private long nextMask = Long.MAX_VALUE;
  private long position;
  private long offset;

  Cursor(Column bytes, long to, List<Pattern> masks) {
    if (!masks.isEmpty() && to >= NOWHERE) {
      throw new Trouble("--mask cannot search more than 2 GiB of one direction");
    }
    this.bytes = bytes;
    this.to = to;
    this.matchers = new Matcher[masks.size()];
    this.matchStarts = new int[masks.size()];
    for (int i = 0; i < matchers.length; i++) {
      matchers[i] = masks.get(i).matcher(new Latin1(bytes, 0, (int) to));
      findNext(i);
    }
    findNextMask();
  }

  /** A byte from 0 to 255, {@link #MASKED} or {@link #END}. */
  int next() {
    offset = position;
    if (position >= to) {
      return END;
    }
    if (position < nextMask) {
      return bytes.get(position++);
    }
    while (nextMask <= position) {
      for (int i = 0; i < matchers.length; i++) {
        if (matchStarts[i] != NOWHERE && matchStarts[i] <= position) {
          position = Math.max(position, matchers[i].end());
          findNext(i);
        }
      }
      findNextMask();
    }
    return MASKED;
  }

  /** Where in the stream the last token began. */
  long offset() {
    return offset;
  }

  private void findNextMask() {
    int nearest = NOWHERE;
    for (int start : matchStarts) {
      nearest = Math.min(nearest, start);
    }
    nextMask = nearest == NOWHERE ? Long.MAX_VALUE : nearest;
  }

  private void findNext(int mask) {
    Matcher matcher = matchers[mask];
    try {
      do {
        matchStarts[mask] = matcher.find() ? matcher.start() : NOWHERE;
      } while (matchStarts[mask] != NOWHERE && matcher.end() == matcher.start());
    } catch (StackOverflowError tooDeep) {
      throw new Trouble(
          "the mask '"
              + matcher.pattern()
              + "' repeats a group too often; use a class, as in [ab]*");
    }
  }
}
