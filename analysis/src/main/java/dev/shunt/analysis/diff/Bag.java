package dev.shunt.analysis.diff;

import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.protocol.Direction;
import dev.shunt.analysis.protocol.Exchange;
import dev.shunt.analysis.request.Request;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run's requests on one route, as hashes. */
final class Bag {
  private static final int MAX_SETUPS = 100_000;

  /** Of whole requests, or of what was asked alone. */
  static final class Hashes {
    final Column anywhere;

    /** Each with its place on its connection. */
    final Column inPlace;

    Hashes(Spool spool) {
      anywhere = new Column(spool);
      inPlace = new Column(spool);
    }

    private void add(long hash, long place) {
      anywhere.addLong(hash);
      inPlace.addLong(Hash.mix(hash, place));
    }
  }

  /** One connection's so far. */
  private static final class Course {
    long count;
    long sum;
    long sequence;
    @Nullable Request last;
  }

  final Hashes whole;
  final Hashes asked;

  /** Stand for which requests shared a connection, and for their order there too. */
  long grouping;

  long order;

  /** How many more requests were decoded than read as turns. */
  long decodedLead;

  boolean reusesConnections;

  /** Whether timing may have decided the order on some connection. */
  boolean isConcurrent;

  private final Set<Long> setups = new HashSet<>();
  private final Map<TracedConnection, Course> courses = new HashMap<>();

  Bag(Spool spool) {
    whole = new Hashes(spool);
    asked = new Hashes(spool);
  }

  /**
   * Whether the request belongs in a bag. A pool decides how often a connection is set up or
   * checked, so each way of setting up counts once, and checks do not.
   *
   * @param unmatched whether its connection has no equal in the other run
   */
  static boolean counts(Talk talk, boolean unmatched, Set<Long> setups) {
    Request request = Objects.requireNonNull(talk.request());
    return switch (request.role()) {
      case WORK, NOTICE -> unmatched;
      // A run may end while its pool is still growing.
      case SETUP ->
          request.isFinished()
              && (setups.size() >= MAX_SETUPS
                  ? !setups.contains(talk.hash())
                  : setups.add(talk.hash()));
      case PROBE -> false;
    };
  }

  void add(Talk talk, boolean unmatched) {
    if (!counts(talk, unmatched, setups)) {
      return;
    }
    Request request = Objects.requireNonNull(talk.request());
    long question = talk.hash(Direction.TO_SERVER);
    long hash = Hash.mix(question, talk.hash(Direction.TO_CLIENT));
    Course course =
        request.role() == Exchange.Role.SETUP
            ? new Course()
            : courses.computeIfAbsent(talk.connection(), connection -> new Course());
    whole.add(hash, course.count);
    asked.add(question, course.count);
    course.sum += hash;
    course.sequence = Hash.mix(course.sequence, hash);
    reusesConnections |= ++course.count > 1;
    decodedLead += request.isDecoded() ? 1 : -1;
    if (request.role() == Exchange.Role.WORK) {
      isConcurrent |= course.last != null && races(course.last, request);
      course.last = request;
    }
  }

  void end(TracedConnection connection) {
    Course course = courses.remove(connection);
    if (course != null) {
      grouping += Hash.mix(0, course.sum);
      order += Hash.mix(0, course.sequence);
    }
  }

  /** A thread that sends a batch and then reads sets the order itself. */
  private static boolean races(Request before, Request request) {
    return (request.socket().isClient() && before.thread() != request.thread())
        || (request.isDecoded()
            && !before.holdsItsThread()
            && request.beganTime() < before.lastMove());
  }
}
