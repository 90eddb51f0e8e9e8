package dev.shunt.analysis.diff;

import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.protocol.Direction;
import java.util.ArrayList;
import java.util.Comparator;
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
    Link mine = Objects.requireNonNull(first.link());
    Link theirs = Objects.requireNonNull(second.link());
    int before = differences.size();
    for (Direction direction : Direction.values()) {
      if (!compareBytes(first, second, direction, pair.ambiguous())) {
        compareEndings(
            mine.connection,
            mine.closing(direction),
            theirs.connection,
            theirs.closing(direction),
            direction,
            pair.ambiguous());
      }
    }
    for (int i = 0;
        differences.size() == before && i < Math.min(mine.ends().size(), theirs.ends().size());
        i++) {
      compareCalls(mine.ends().get(i), theirs.ends().get(i), pair.ambiguous());
    }
  }

  void compareRequests(Likeness.Pair pair) {
    Talk first = pair.first();
    Talk second = pair.second();
    if (first == null || second == null) {
      addLone(Difference.Kind.EXCHANGE, "request", pair);
      return;
    }
    for (Direction direction : Direction.values()) {
      compareBytes(first, second, direction, pair.ambiguous());
    }
  }

  void compareEndings(
      TracedConnection first,
      Print.Closing mine,
      TracedConnection second,
      Print.Closing theirs,
      Direction direction,
      boolean guessed) {
    if (mine.ending() != theirs.ending()) {
      Side witness = mine.witness(first, direction);
      String sentence =
          witness.subject()
              + " "
              + mine.ending().phrase
              + " in the first run; in the second it "
              + theirs.ending().phrase;
      add(
          new Difference(
              Difference.Kind.ENDING,
              sentence,
              direction,
              Place.endOf(witness),
              Place.endOf(theirs.witness(second, direction)),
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
    for (int i = 0; i < Math.min(mine.size(), theirs.size()); i++) {
      Span.Mismatch mismatch = mine.get(i).mismatch(theirs.get(i));
      // A block only brackets the place, so an exact offset inside it is worth more.
      if (mismatch == null || mismatch.first() + mismatch.length() >= earliestOffset) {
        continue;
      }
      Flow flow = mine.get(i).flow();
      if (mismatch.kind() == Difference.Kind.LENGTH
          && !flow.side.isSent()
          && wasAbandoned(first, direction)
          && wasAbandoned(second, direction)) {
        notes.add(
            flow.side.socket().process().label()
                + " left bytes unread in both runs; how many is not compared");
        continue;
      }
      earliestOffset = mismatch.first() + mismatch.length();
      Place here = flow.placeAt(mismatch.first());
      Place there = theirs.get(i).flow().placeAt(mismatch.second());
      String offset =
          "offset "
              + here.offset()
              + (here.offset() == there.offset()
                  ? ""
                  : " (" + there.offset() + " in the second run)")
              + first.whereabouts();
      earliest =
          new Difference(
              mismatch.kind(),
              describe(mismatch, offset, mine.get(i), theirs.get(i)),
              direction,
              here,
              there,
              guessed,
              mismatch.length());
    }
    if (earliest != null) {
      add(earliest);
    }
    return earliest != null;
  }

  private static boolean wasAbandoned(Talk talk, Direction direction) {
    return talk.link() != null && talk.link().wasAbandoned(direction);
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
              + first.side.socket().process().label()
              + " has another shape";
      add(
          new Difference(
              Difference.Kind.CALLS,
              sentence,
              null,
              new Place(first.side, 0, mine.recordNumber(index), (byte) 0),
              new Place(second.side, 0, theirs.recordNumber(index), (byte) 0),
              guessed,
              0));
    }
  }

  private void addLone(Difference.Kind kind, String noun, Likeness.Pair pair) {
    boolean inFirst = pair.first() != null;
    Talk talk = Objects.requireNonNull(inFirst ? pair.first() : pair.second());
    Place place =
        talk.spans().stream()
            .map(Span::flow)
            .min(Comparator.comparing(flow -> flow.length == 0))
            .map(flow -> flow.placeAt(0))
            .orElseGet(
                () ->
                    new Place(
                        new Side(talk.connection().ends().findFirst().orElseThrow(), true, 0),
                        0,
                        0,
                        (byte) 0));
    String sentence =
        "only the "
            + (inFirst ? "first" : "second")
            + " run has this "
            + noun
            + " "
            + route(talk.connection())
            + talk.whereabouts().replaceFirst(", in", ":");
    add(
        new Difference(
            kind, sentence, null, inFirst ? place : null, inFirst ? null : place, false, 0));
  }

  private void add(Difference difference) {
    ambiguous |= difference.ambiguous();
    differences.add(difference);
  }

  private static String describe(Span.Mismatch mismatch, String offset, Span first, Span second) {
    String subject = first.flow().side.subject();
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
          + (first.lens().masks().isEmpty() ? "" : ", where no mask applies")
          + "; record with payload=all to see the bytes";
    }
    boolean firstStops = mismatch.first() == first.flow().length;
    long more =
        firstStops
            ? second.flow().length - mismatch.second()
            : first.flow().length - mismatch.first();
    return subject
        + " parts at "
        + offset
        + ": the "
        + (firstStops ? "first" : "second")
        + " run stops there, and the other has "
        + more
        + (more == 1 ? " byte more" : " bytes more");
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
