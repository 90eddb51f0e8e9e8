package dev.shunt.cli.report;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Keeps a bounded part of a long sequence: its start, its end, the start and end of each
 * connection, and what surrounds some moments. It counts what it leaves out.
 */
final class Excerpt<T> {
  static final int AT_EACH_END = 2500;
  static final int AT_EACH_END_OF_CONNECTION = 8;
  static final int AROUND_FOCUS = 100;
  static final int MAX_CONNECTIONS = 1000;

  /** A moment on a connection. */
  record Focus(int connection, long time) {
    static final Focus NONE = new Focus(-1, 0);
  }

  /** An item, and how many were left out just before it: in all, and on its connection. */
  record Kept<T>(T item, long skipped, long skippedOnConnection) {}

  private record Entry<T>(T item, long place, int connection, long placeOnConnection) {}

  private final Focus focus;
  private final NavigableMap<Long, Entry<T>> kept = new TreeMap<>();
  private final Deque<Entry<T>> last = new ArrayDeque<>();
  private final Deque<Entry<T>> beforeFocus = new ArrayDeque<>();
  private final Map<Integer, Deque<Entry<T>>> lastByConnection = new HashMap<>();
  private final Map<Integer, Long> countByConnection = new HashMap<>();
  private long count;
  private int afterFocus;

  private final Map<Integer, NavigableSet<Long>> marks = new HashMap<>();
  private final Map<Integer, Long> keptUntilPlace = new HashMap<>();

  /** Many items are kept around the focus, and a few around each mark. */
  Excerpt(Focus focus, List<Focus> marks) {
    this.focus = focus;
    marks.forEach(
        mark ->
            this.marks
                .computeIfAbsent(mark.connection(), number -> new TreeSet<>())
                .add(mark.time()));
  }

  void add(T item, int connection, long time) {
    long placeOnConnection = countByConnection.merge(connection, 1L, Long::sum) - 1;
    Entry<T> entry = new Entry<>(item, count++, connection, placeOnConnection);
    boolean keep = entry.place() < AT_EACH_END;
    slide(last, entry, AT_EACH_END);
    NavigableSet<Long> due = marks.get(connection);
    if (connection <= MAX_CONNECTIONS || due != null) {
      keep |= placeOnConnection < AT_EACH_END_OF_CONNECTION;
      slide(
          lastByConnection.computeIfAbsent(connection, number -> new ArrayDeque<>()),
          entry,
          AT_EACH_END_OF_CONNECTION);
    }
    if (due != null && due.floor(time) != null) {
      due.headSet(time, true).clear();
      Objects.requireNonNull(lastByConnection.get(connection)).forEach(this::keep);
      keptUntilPlace.put(connection, placeOnConnection + AT_EACH_END_OF_CONNECTION);
    }
    keep |= placeOnConnection < keptUntilPlace.getOrDefault(connection, 0L);
    if (connection == focus.connection() && time < focus.time()) {
      slide(beforeFocus, entry, AROUND_FOCUS);
    } else if (connection == focus.connection() && afterFocus < AROUND_FOCUS) {
      afterFocus++;
      keep = true;
    }
    if (keep) {
      keep(entry);
    }
  }

  /** In the order in which they were added. */
  List<Kept<T>> finish() {
    last.forEach(this::keep);
    beforeFocus.forEach(this::keep);
    lastByConnection.values().forEach(window -> window.forEach(this::keep));
    List<Kept<T>> result = new ArrayList<>();
    Map<Integer, Long> nextByConnection = new HashMap<>();
    long next = 0;
    for (Entry<T> entry : kept.values()) {
      long nextHere = nextByConnection.getOrDefault(entry.connection(), 0L);
      result.add(
          new Kept<>(entry.item(), entry.place() - next, entry.placeOnConnection() - nextHere));
      next = entry.place() + 1;
      nextByConnection.put(entry.connection(), entry.placeOnConnection() + 1);
    }
    return result;
  }

  private void keep(Entry<T> entry) {
    kept.put(entry.place(), entry);
  }

  private void slide(Deque<Entry<T>> window, Entry<T> entry, int size) {
    if (window.size() == size) {
      window.remove();
    }
    window.add(entry);
  }
}
