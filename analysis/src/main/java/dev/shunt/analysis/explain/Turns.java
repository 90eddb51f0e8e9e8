package dev.shunt.analysis.explain;

/** One end's share of a conversation. A turn is what it says before it next hears something. */
final class Turns {
  private static final int HABIT = 3;

  private boolean listenedFirst;
  private long answered;
  private long answeredBytes;
  private long openBytes;

  void spoke(long bytes) {
    openBytes += bytes;
  }

  void heard() {
    if (openBytes > 0) {
      answered++;
      answeredBytes += openBytes;
      openBytes = 0;
    }
    listenedFirst |= answered == 0;
  }

  long answered() {
    return answered;
  }

  /** What it has said since it last heard anything. */
  long openBytes() {
    return openBytes;
  }

  /** Whether its last turn looks like the requests before it, and not like an acknowledgement. */
  boolean endsWithUsualRequest() {
    return !listenedFirst
        && answered >= HABIT
        && 2 * openBytes >= answeredBytes / answered
        && openBytes > 0;
  }
}
