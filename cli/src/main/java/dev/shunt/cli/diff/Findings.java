package dev.shunt.cli.diff;

import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedSocket;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Compares what has been matched, and collects the differences and the notes. */
final class Findings {
  final List<Difference> differences = new ArrayList<>();
  final Set<String> notes = new LinkedHashSet<>();
  boolean ambiguous;

  void noteAmbiguity(String note) {
    ambiguous = true;
    notes.add("ambiguous match: " + note);
  }

  void compareConnections(Likeness.Pair pair) {
    Talk first = pair.first();
    Talk second = pair.second();
    if (first == null || second == null) {
      addLone(Difference.Kind.CONNECTION, "connection", pair);
      return;
    }
    int before = differences.size();
    for (Direction direction : Direction.values()) {
      if (!compareBytes(first, second, direction, pair.ambiguous())) {
        compareEndings(first.link(), second.link(), direction, pair.ambiguous());
      }
    }
    for (int i = 0; differences.size() == before && i < first.link().ends().size(); i++) {
      compareCalls(first.link().ends().get(i), second.link().ends().get(i), pair.ambiguous());
    }
  }

  void compareExchanges(Likeness.Pair pair) {
    Talk first = pair.first();
    Talk second = pair.second();
    if (first == null || second == null) {
      addLone(Difference.Kind.EXCHANGE, "exchange", pair);
      return;
    }
    for (Direction direction : Direction.values()) {
      compareBytes(first, second, direction, pair.ambiguous());
    }
  }

  void compareEndings(Link first, Link second, Direction direction, boolean guessed) {
    if (first.ending(direction) != second.ending(direction)) {
      Flow mine = first.witness(direction);
      Flow theirs = second.witness(direction);
      String sentence =
          subject(mine)
              + " "
              + first.ending(direction).phrase
              + " in the first run; in the second it "
              + second.ending(direction).phrase;
      add(
          new Difference(
              Difference.Kind.ENDING,
              sentence,
              direction,
              new Place(mine, mine.length, 0),
              new Place(theirs, theirs.length, 0),
              guessed,
              0));
    }
  }

  /** Returns whether they differ. What the reader got is news only if the writer's bytes agree. */
  private boolean compareBytes(Talk first, Talk second, Direction direction, boolean guessed) {
    List<Span> mine = first.spans(direction);
    List<Span> theirs = second.spans(direction);
    Difference earliest = null;
    long earliestOffset = Long.MAX_VALUE;
    for (int i = 0; i < mine.size(); i++) {
      Span.Mismatch mismatch = mine.get(i).mismatch(theirs.get(i));
      // A block only brackets the place, so an exact offset inside it is worth more.
      if (mismatch == null || mismatch.first() + mismatch.length() >= earliestOffset) {
        continue;
      }
      Flow flow = mine.get(i).flow();
      if (mismatch.kind() == Difference.Kind.LENGTH
          && !flow.isSent
          && first.link().wasAbandoned(direction)
          && second.link().wasAbandoned(direction)) {
        notes.add(
            flow.socket.process().label()
                + " left bytes unread in both runs; how many is not compared");
        continue;
      }
      earliestOffset = mismatch.first() + mismatch.length();
      earliest =
          new Difference(
              mismatch.kind(),
              describe(mismatch, mine.get(i), theirs.get(i)),
              direction,
              new Place(flow, mismatch.first(), 0),
              new Place(theirs.get(i).flow(), mismatch.second(), 0),
              guessed,
              mismatch.length());
    }
    if (earliest != null) {
      add(earliest);
    }
    return earliest != null;
  }

  private void compareCalls(End first, End second, boolean guessed) {
    compareShapes("write", first.sent, first.sent.shapes, second.sent, second.sent.shapes, guessed);
    compareShapes(
        "read",
        first.received,
        first.received.shapes,
        second.received,
        second.received.shapes,
        guessed);
    compareShapes(
        "control call", first.sent, first.controls, second.sent, second.controls, guessed);
  }

  private void compareShapes(
      String noun, Flow first, Shapes mine, Flow second, Shapes theirs, boolean guessed) {
    long index = mine.mismatch(theirs);
    if (index >= 0) {
      String sentence =
          noun
              + " number "
              + (index + 1)
              + " of "
              + first.socket.process().label()
              + " has another shape";
      add(
          new Difference(
              Difference.Kind.CALLS,
              sentence,
              null,
              new Place(first, 0, mine.recordNumber(index)),
              new Place(second, 0, theirs.recordNumber(index)),
              guessed,
              0));
    }
  }

  private void addLone(Difference.Kind kind, String noun, Likeness.Pair pair) {
    boolean inFirst = pair.first() != null;
    Talk talk = Objects.requireNonNull(inFirst ? pair.first() : pair.second());
    Place place =
        talk.spans().stream()
            .filter(span -> span.to() > span.from())
            .findFirst()
            .map(span -> new Place(span.flow(), span.from(), 0))
            .orElseGet(() -> new Place(talk.link().ends().get(0).sent, 0, 0));
    String sentence =
        "only the "
            + (inFirst ? "first" : "second")
            + " run has this "
            + noun
            + " "
            + route(talk.link().connection);
    add(
        new Difference(
            kind, sentence, null, inFirst ? place : null, inFirst ? null : place, false, 0));
  }

  private void add(Difference difference) {
    ambiguous |= difference.ambiguous();
    differences.add(difference);
  }

  private static String describe(Span.Mismatch mismatch, Span first, Span second) {
    String offset =
        "offset "
            + mismatch.first()
            + (mismatch.first() == mismatch.second()
                ? ""
                : " (" + mismatch.second() + " in the second run)");
    String subject = subject(first.flow());
    if (mismatch.kind() == Difference.Kind.BYTES) {
      return subject + " differs at " + offset;
    }
    if (mismatch.kind() == Difference.Kind.BLOCK) {
      return subject
          + " differs in the block of "
          + mismatch.length()
          + " bytes at "
          + offset
          + ", beyond the stored payload"
          + (first.rules().masks().isEmpty() ? "" : ", where no mask applies")
          + "; record with payload=all to see the bytes";
    }
    boolean firstStops = mismatch.first() == first.to();
    long more = firstStops ? second.to() - mismatch.second() : first.to() - mismatch.first();
    return subject
        + " parts at "
        + offset
        + ": the "
        + (firstStops ? "first" : "second")
        + " run stops there, and the other has "
        + more
        + (more == 1 ? " byte more" : " bytes more");
  }

  private static String subject(Flow flow) {
    TracedSocket peer = flow.socket.otherEnd();
    return "what "
        + flow.socket.process().label()
        + (flow.isSent ? " sent to " : " received from ")
        + (peer == null ? flow.socket.peer() : peer.process().label());
  }

  static String route(TracedConnection connection) {
    TracedSocket client = connection.client();
    TracedSocket server = connection.server();
    return "from "
        + (client == null ? "an untraced client" : client.process().label())
        + " to "
        + (server == null
            ? "an untraced server at " + connection.serverEndpoint()
            : server.process().label());
  }
}
