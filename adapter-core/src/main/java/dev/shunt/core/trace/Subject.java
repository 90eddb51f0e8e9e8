package dev.shunt.core.trace;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A socket or a selector, and the calls on it that are repeating. Under the recorder's monitor. */
class Subject {
  /** A polling loop makes few different calls. */
  private static final int MAX_STREAKS = 8;

  /** The same call, by the same thread, with the same result, and no progress between. */
  static final class Streak {
    final long signature;
    final long outcome;

    /** Whether the REPEAT record stands, so that further calls are only counted. */
    boolean counting;

    long repeats;
    long recordTime;
    long counters;

    /** The part of a rolling trace that holds those. */
    int part;

    Streak(long signature, long outcome) {
      this.signature = signature;
      this.outcome = outcome;
    }
  }

  final long id;

  /** Counts the calls that moved something. A selector's thread may read a stale value. */
  int progress;

  private final @Nullable Streak[] streaks = new Streak[MAX_STREAKS];
  private int streakCount;

  /** A later recording of this JVM numbers everything anew. */
  final Recorder recorder;

  Subject(Recorder recorder, long id) {
    this.recorder = recorder;
    this.id = id;
  }

  @Nullable Streak findStreak(long signature) {
    for (int i = 0; i < streakCount; i++) {
      Streak streak = streaks[i];
      if (streak != null
          && streak.signature == signature
          && (!streak.counting || streak.part == recorder.part())) {
        return streak;
      }
    }
    return null;
  }

  void beginStreak(long signature, long outcome) {
    if (streakCount == MAX_STREAKS) {
      endStreaks();
    }
    streaks[streakCount++] = new Streak(signature, outcome);
  }

  void endStreaks() {
    Arrays.fill(streaks, 0, streakCount, null);
    streakCount = 0;
  }
}
