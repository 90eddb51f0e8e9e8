package dev.shunt.analysis.explain;

import dev.shunt.analysis.protocol.Exchange;
import dev.shunt.analysis.protocol.Protocol;
import dev.shunt.analysis.request.Durations;
import dev.shunt.analysis.request.Peer;
import dev.shunt.analysis.request.Request;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How long each kind of request usually takes, and which kinds are meant to wait. */
final class Habits {
  /** A wait is slow at so many times the median, once there have been so many answers. */
  static final int SLOW_FACTOR = 100;

  static final int HISTORY = 3;

  /** For a wait that nothing shows to be unusual. */
  static final long LONG = 3 * Moment.PATIENCE;

  /** A poll is renewed within so long of its answer. */
  private static final long RENEWAL = 500_000_000;

  private static final int MAX_KINDS = 2000;

  record Kind(Peer peer, String shape) {
    static Kind of(Request request) {
      return new Kind(request.peer(), request.shapeKey());
    }
  }

  private static final class Habit {
    final Durations firstBytes = new Durations();
    long finished;
    long longestPause;
    @Nullable Request lastLong;
    boolean renewed;
  }

  private final Map<Kind, Habit> habits = new HashMap<>();

  /** Takes each request as its answer begins. */
  void answering(Request request) {
    boolean slow = request.firstByteNanos() >= Moment.PATIENCE;
    if (slow || request.isDecoded()) {
      Habit habit = habitOf(request);
      habit.firstBytes.add(request.firstByteNanos());
      if (slow) {
        habit.renewed |= renews(request, habit);
        habit.lastLong = request;
      }
    }
  }

  void ended(Request request) {
    if (request.isDecoded() && request.isFinished()) {
      Habit habit = habitOf(request);
      habit.finished++;
      habit.longestPause = Math.max(habit.longestPause, request.longestPause());
    }
  }

  /**
   * Whether its protocol says so, or it is a long poll: one that is sent again after a slow answer.
   */
  boolean mayWait(Request request) {
    Habit habit = habits.get(Kind.of(request));
    return request.pace() == Exchange.Pace.MAY_WAIT
        || (habit != null && (habit.renewed || renews(request, habit)))
        || (!request.isDecoded() && Stack.of(request).isInWaitingCommand());
  }

  /** Whether several of its kind have ended, so that it is no endless stream. */
  boolean usuallyEnds(Request request) {
    return habitOf(request).finished >= HISTORY;
  }

  /** The answers by which to judge it: those of its kind, or else all of its peer's. */
  Durations history(Request request) {
    Durations own = habitOf(request).firstBytes;
    return request.isDecoded() && own.count() >= HISTORY ? own : request.peer().firstBytes();
  }

  /** How long its answer may take to begin, or pause once it has. */
  long patienceWith(Request request) {
    Habit habit = habitOf(request);
    if (request.isAnswered()) {
      return Math.max(LONG, 2 * habit.longestPause);
    }
    Durations history = history(request);
    long usual = Math.max(Moment.PATIENCE, SLOW_FACTOR * history.median());
    if (!request.isDecoded()) {
      return history.count() < HISTORY ? LONG : usual;
    }
    long limit =
        history.count() < HISTORY ? LONG : Math.min(usual, Math.max(LONG, 2 * history.longest()));
    return history == habit.firstBytes ? limit : Math.max(limit, 2 * habit.firstBytes.longest());
  }

  private Habit habitOf(Request request) {
    Kind kind = Kind.of(request);
    Habit known = habits.get(kind);
    if (known == null) {
      known = new Habit();
      if (habits.size() < MAX_KINDS) {
        habits.put(kind, known);
      }
    }
    return known;
  }

  /** A database's protocol says which commands wait, so a slow one that comes again is no poll. */
  private static boolean renews(Request request, Habit habit) {
    Request before = habit.lastLong;
    Protocol protocol = request.protocol();
    if (before == null || (protocol != null && !protocol.isHttp())) {
      return false;
    }
    long pause = request.askedTime() - before.answeredTime();
    return pause >= 0 && pause < RENEWAL;
  }
}
