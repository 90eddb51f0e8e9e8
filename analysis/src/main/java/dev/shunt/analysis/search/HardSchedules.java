package dev.shunt.analysis.search;

import dev.shunt.analysis.model.TracedSocket.Role;
import dev.shunt.core.text.Frames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Stalls, resets and ends each kind of connection at each stage. Connections are of one kind if the
 * same line of the same program dials or accepts them.
 */
final class HardSchedules {
  private HardSchedules() {}

  static List<Schedule> of(Survey usual, long seed) {
    // A client's missing timeout must not be blamed on the server for which it waits.
    Comparator<Survey.End> clientsFirst =
        Comparator.comparing((Survey.End end) -> end.socket().role() != Role.DIALLED)
            .thenComparing(end -> end.socket().connectedTime());
    Map<List<String>, Survey.End> firstOfKind = new LinkedHashMap<>();
    usual.ends().stream()
        .filter(end -> !end.dialogue().stages().isEmpty())
        .sorted(clientsFirst)
        .forEach(end -> firstOfKind.putIfAbsent(List.of(end.glob(), origin(end)), end));

    List<Schedule> schedules = new ArrayList<>();
    for (String kind : List.of("stall", "reset", "eof")) {
      for (Survey.End end : firstOfKind.values()) {
        for (long offset : end.dialogue().stages()) {
          String rule =
              "%s:connection=%s:direction=in:after=%s:process=%s"
                  .formatted(kind, end.dialogue().label, offset, end.glob());
          String title = kind + " at byte " + offset + " of the connection " + origin(end);
          schedules.add(new Schedule(title, List.of(rule), seed, true));
        }
      }
    }
    return schedules;
  }

  private static String origin(Survey.End end) {
    List<String> stack = end.socket().stack();
    return (end.socket().role() == Role.DIALLED ? "dialled" : "accepted")
        + (stack.isEmpty() ? "" : " in " + stack.get(Frames.own(stack)));
  }
}
