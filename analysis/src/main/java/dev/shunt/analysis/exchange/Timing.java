package dev.shunt.analysis.exchange;

import java.util.ArrayList;
import java.util.List;

/** Where the time went with one peer. */
public final class Timing {
  private static final int SLOWEST_KEPT = 5;

  private final Peer peer;
  private final Durations durations = new Durations();
  private final List<Timed> slowest = new ArrayList<>();
  private long unfinished;

  Timing(Peer peer) {
    this.peer = peer;
  }

  public Peer peer() {
    return peer;
  }

  /** Of all exchanges, with the unfinished ones as far as they went. */
  public Durations durations() {
    return durations;
  }

  public long unfinished() {
    return unfinished;
  }

  /** The slowest first. */
  public List<Timed> slowest() {
    return List.copyOf(slowest);
  }

  void add(Timed timed) {
    durations.add(timed.nanos());
    unfinished += timed.finished() ? 0 : 1;
    int place = slowest.size();
    while (place > 0 && slowest.get(place - 1).nanos() < timed.nanos()) {
      place--;
    }
    if (place < SLOWEST_KEPT) {
      slowest.add(place, timed);
      slowest.subList(Math.min(SLOWEST_KEPT, slowest.size()), slowest.size()).clear();
    }
  }
}
