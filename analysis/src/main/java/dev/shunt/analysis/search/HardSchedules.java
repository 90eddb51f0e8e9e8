package dev.shunt.analysis.search;

import dev.shunt.analysis.model.TracedSocket.Role;
import dev.shunt.core.text.Frames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Stalls, delays, resets and ends each kind of connection at each stage. Connections are of one
 * kind if the same line of the same program dials or accepts them.
 */
final class HardSchedules {
  /** A longer timeout is not waited for. */
  private static final String HURRY = ":hurry=200ms";

  private HardSchedules() {}

  static List<Schedule> of(Survey usual, long seed, boolean inThisJvm) {

    Map<List<String>, Survey.End> firstOfKind = new LinkedHashMap<>();
    usual.ends().stream()
        .filter(end -> !end.dialogue().stages().isEmpty())
        .sorted(Comparator.comparingLong(end -> end.socket().connectedTime()))
        .forEach(end -> firstOfKind.putIfAbsent(List.of(end.glob(), origin(end)), end));

    List<Schedule> schedules = new ArrayList<>();
    // A client's missing timeout must not be blamed on the server for which it waits.
    for (boolean clients : List.of(true, false)) {
      for (String kind : List.of("stall", "late", "reset", "eof")) {
        for (Survey.End end : firstOfKind.values()) {
          for (long offset :
              end.socket().isClient() == clients ? offsetsFor(kind, end) : Set.<Long>of()) {
            String title = kind + " at byte " + offset + " of the connection " + origin(end);
            String rule = rule(kind, end, offset) + (inThisJvm ? "" : ":process=" + end.glob());
            schedules.add(new Schedule(title, List.of(rule), seed, true));
          }
        }
      }
    }
    return schedules;
  }

  private static String rule(String kind, Survey.End end, long offset) {
    String start = kind + ":connection=" + end.dialogue().label;
    return switch (kind) {
      case "stall" -> start + ":direction=in:after=" + offset + HURRY;
      case "late" -> start + ":after=" + offset + HURRY;
      default -> start + ":direction=in:after=" + offset;
    };
  }

  private static Set<Long> offsetsFor(String kind, Survey.End end) {
    if (!kind.equals("late")) {
      return end.dialogue().stages();
    }
    return end.socket().isClient() ? end.dialogue().followedStarts() : Set.of();
  }

  private static String origin(Survey.End end) {
    if (end.socket().role() == Role.FOUND) {
      return end.socket().isClient() ? "to " + end.socket().peer() : "at " + end.socket().local();
    }
    List<String> stack = end.socket().stack();
    return (end.socket().role() == Role.DIALLED ? "dialled" : "accepted")
        + (stack.isEmpty() ? "" : " in " + stack.get(Frames.own(stack)));
  }
}
