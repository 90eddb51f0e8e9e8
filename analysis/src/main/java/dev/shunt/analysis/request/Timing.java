package dev.shunt.analysis.request;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Where the time went with one peer. */
public final class Timing {
  private static final int SLOWEST_KEPT = 5;
  private static final int MAX_SHAPES = 500;
  private static final String OTHERS = "other requests";

  private final Peer peer;
  private final Durations durations = new Durations();
  private final List<Request> slowest = new ArrayList<>();
  private final Map<String, Shape> shapes = new HashMap<>();
  private long unfinished;

  Timing(Peer peer) {
    this.peer = peer;
  }

  public Peer peer() {
    return peer;
  }

  /** Of all requests, with the unfinished ones as far as they went. */
  public Durations durations() {
    return durations;
  }

  public long unfinished() {
    return unfinished;
  }

  /** The slowest first. */
  public List<Request> slowest() {
    return List.copyOf(slowest);
  }

  /** The one with the most waiting first. */
  public List<Shape> shapes() {
    return shapes.values().stream()
        .filter(shape -> shape.durations().count() > 0)
        .sorted(
            Comparator.comparingLong((Shape shape) -> -shape.durations().total())
                .thenComparing(Shape::name))
        .toList();
  }

  Shape shapeOf(Request request) {
    Shape known = shapes.get(request.shapeKey());
    if (known != null) {
      return known;
    }
    return shapes.size() < MAX_SHAPES
        ? shapes.computeIfAbsent(
            request.shapeKey(), key -> new Shape(peer, request.shape(), request.protocol()))
        : shapes.computeIfAbsent(OTHERS, key -> new Shape(peer, OTHERS, null));
  }

  Shape add(Request request) {
    durations.add(request.nanos());
    unfinished += request.isFinished() ? 0 : 1;
    int place = slowest.size();
    while (place > 0 && slowest.get(place - 1).nanos() < request.nanos()) {
      place--;
    }
    if (place < SLOWEST_KEPT) {
      slowest.add(place, request);
      slowest.subList(Math.min(SLOWEST_KEPT, slowest.size()), slowest.size()).clear();
    }
    Shape shape = shapeOf(request);
    shape.add(request);
    return shape;
  }
}
