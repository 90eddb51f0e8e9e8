package dev.shunt.analysis.search;

import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Where the messages begin that one end receives. A message is what it reads between writes. */
final class Dialogue {
  /** Handshakes and the first request come within so many. */
  private static final int EARLY_MESSAGES = 3;

  /** Those of a run's sockets, which it numbers as the fault layer does. */
  static final class All {
    private record Role(TracedProcess process, String letter) {}

    private final Map<TracedSocket, Dialogue> dialogues = new HashMap<>();
    private final Map<Role, Integer> turns = new HashMap<>();

    void accept(@Nullable TracedSocket socket, TraceRecord record) {
      if (socket == null) {
        return;
      }
      Dialogue dialogue = of(socket);
      boolean accepted =
          record.type == RecordType.CONNECTED
              && record.value(Values.CONNECTED_ROLE) == Values.ROLE_ACCEPTED;
      boolean usedAgain =
          socket.role() == TracedSocket.Role.FOUND
              && (record.type.writes()
                  || (record.type.reads() && record.phase == TraceRecord.Phase.RETURN));
      if (dialogue.label.isEmpty()
          && (accepted || usedAgain || record.type == RecordType.CONNECT)) {
        Role role = new Role(socket.process(), usedAgain ? "o" : accepted ? "a" : "d");
        dialogue.label = role.letter + turns.merge(role, 1, Integer::sum);
      }
      if (record.phase == TraceRecord.Phase.RETURN && record.result > 0) {
        dialogue.accept(record);
      }
    }

    Dialogue of(TracedSocket socket) {
      return dialogues.computeIfAbsent(socket, unknown -> new Dialogue());
    }
  }

  /** Such as {@code d1}. */
  String label = "";

  /** Of the early messages, and of the one after them. */
  private final List<Long> starts = new ArrayList<>();

  /** Of the last message, and of the two before it. */
  private final Deque<Long> lastStarts = new ArrayDeque<>();

  private long received;
  private boolean awaitsMessage = true;

  /** The offsets before and in the middle of each early message, and of the last. */
  SortedSet<Long> stages() {
    SortedSet<Long> stages = new TreeSet<>();
    for (int i = 0; i < Math.min(EARLY_MESSAGES, starts.size()); i++) {
      long end = i + 1 < starts.size() ? starts.get(i + 1) : received;
      stages.addAll(List.of(starts.get(i), (starts.get(i) + end) / 2));
    }
    if (received > 0) {
      stages.addAll(List.of(lastStarts.getLast(), (lastStarts.getLast() + received) / 2));
    }
    return stages;
  }

  /** The starts of the early messages and of the late ones, as far as another follows. */
  SortedSet<Long> followedStarts() {
    SortedSet<Long> followed =
        new TreeSet<>(starts.subList(0, Math.min(EARLY_MESSAGES, starts.size())));
    followed.addAll(lastStarts);
    return received > 0 ? followed.headSet(lastStarts.getLast()) : followed;
  }

  private void accept(TraceRecord call) {
    if (call.type.writes()) {
      awaitsMessage = true;
    } else if (call.type.reads()) {
      if (awaitsMessage) {
        lastStarts.add(received);
        if (lastStarts.size() > EARLY_MESSAGES) {
          lastStarts.remove();
        }
        if (starts.size() <= EARLY_MESSAGES) {
          starts.add(received);
        }
      }
      awaitsMessage = false;
      received += call.result;
    }
  }
}
