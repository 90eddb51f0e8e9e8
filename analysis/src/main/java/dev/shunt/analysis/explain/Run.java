package dev.shunt.analysis.explain;

import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.model.TracedSocket.Role;
import dev.shunt.analysis.request.Conversation;
import dev.shunt.analysis.request.Request;
import dev.shunt.analysis.request.Requests;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The selectors, the waiting threads and the sockets that are in use. It does not grow with the
 * number of calls or of closed connections.
 */
final class Run {
  private record SelectorId(TracedProcess process, long number) {}

  final Waits waits = new Waits();
  final Requests requests;

  /** Those in which no thread can go on by itself. */
  private final Set<TracedProcess> still = new HashSet<>();

  private final Map<TracedSocket, End> ends = new LinkedHashMap<>();
  private final Map<SelectorId, Selector> selectors = new HashMap<>();
  private final Map<String, List<End>> listenersByPort = new HashMap<>();

  Run(Trace trace, Requests.Listener listener) {
    this.requests = new Requests(trace, listener);
    for (TracedProcess process : trace.processes()) {
      for (TracedSocket socket : process.sockets()) {
        if (socket.role() == Role.LISTENER) {
          listenersByPort
              .computeIfAbsent(port(socket.local()), p -> new ArrayList<>())
              .add(enter(socket));
        }
      }
    }
  }

  /** The socket has a record now. Both ends of a connection come and go together. */
  End enter(TracedSocket socket) {
    End end = ends.get(socket);
    if (end == null) {
      end = new End(socket);
      ends.put(socket, end);
      TracedSocket other = socket.otherEnd();
      if (other != null) {
        end.other = new End(other);
        end.other.other = end;
        ends.put(other, end.other);
      }
    }
    return end;
  }

  /** Whether nothing more can be learnt of the end or its other end. */
  boolean isOver(End end) {
    return end.isPast
        && end.close != null
        && end.socket.role() != Role.LISTENER
        && (end.other == null
            ? neglectfulListener(end) == null
            : end.other.isPast && end.other.close != null);
  }

  void forget(End end) {
    ends.remove(end.socket);
    requests.finish(end.socket);
    if (end.selector != null) {
      end.selector.keys.remove(end);
    }
  }

  void accept(Actor actor, Events events, @Nullable End end) {
    TraceRecord record = events.record();
    waits.accept(actor, record);
    if (record.type == RecordType.STILL && record.value(Values.ARGUMENT) != 0) {
      still.add(actor.process());
    } else if (record.type == RecordType.STILL) {
      still.remove(actor.process());
    }
    if (record.type == RecordType.SELECT) {
      selector(actor.process(), record.subject).user = actor;
      noteRoom(actor.process(), record);
    }
    if (end != null) {
      end.accept(actor, record);
      end.isPast = events.endsSocket();
      if (record.type == RecordType.INTEREST) {
        selector(actor.process(), record.value(Values.INTEREST_SELECTOR))
            .changeKey(end, actor, record);
      }
    }
    requests.accept(events);
  }

  /** Nothing is known of the process from now on. */
  void detach(TracedProcess process) {
    waits.forget(process);
    ends.values().forEach(end -> end.detached |= end.process() == process);
  }

  boolean isStill(TracedProcess process) {
    return still.contains(process);
  }

  Conversation conversationOf(End end) {
    return requests.on(end.socket);
  }

  /** Of a connection that is over, it knows only the socket. */
  End endOf(Request request) {
    return Objects.requireNonNullElseGet(
        ends.get(request.socket()), () -> new End(request.socket()));
  }

  Collection<End> ends() {
    return ends.values();
  }

  @Nullable End end(TracedProcess process, long socket) {
    return ends.get(process.socket(socket));
  }

  Selector selector(TracedProcess process, long number) {
    return selectors.computeIfAbsent(new SelectorId(process, number), id -> new Selector());
  }

  /** The traced listeners, past and future, of the endpoint that this end dialled. */
  List<End> listenersFor(End dialler) {
    String peer = dialler.socket.peer();
    boolean onThisHost =
        peer.startsWith("127.")
            || peer.startsWith("[0:0:0:0:0:0:0:1]")
            || host(peer).equals(host(dialler.socket.local()));
    return listenersByPort.getOrDefault(port(peer), List.of()).stream()
        .filter(
            listener ->
                onThisHost
                    ? network(listener).equals(network(dialler))
                        && (listener.socket.local().equals(peer) || isWildcard(listener))
                    : listener.socket.local().equals(peer))
        .toList();
  }

  /** The listener in whose queue this end's connection lies, if it was never accepted. */
  @Nullable End neglectfulListener(End dialler) {
    if (dialler.other != null || dialler.socket.role() != Role.DIALLED) {
      return null;
    }
    long time = dialler.socket.connectedTime();
    return listenersFor(dialler).stream()
        .filter(listener -> listener.listen != null && listener.listen.time() < time)
        .filter(listener -> listener.socket.closedTime() > time)
        .filter(listener -> listener.process().ending().isComplete())
        .reduce((earlier, later) -> later)
        .orElse(null);
  }

  private void noteRoom(TracedProcess process, TraceRecord select) {
    for (int i = Values.SELECT_READY; i + 1 < select.valueCount(); i += 2) {
      End ready =
          (select.value(i + 1) & SocketCalls.POLL_OUT) == 0 ? null : end(process, select.value(i));
      if (ready != null) {
        ready.hasRoom = true;
      }
    }
  }

  static String port(String endpoint) {
    return endpoint.substring(endpoint.lastIndexOf(':') + 1);
  }

  private static String host(String endpoint) {
    return endpoint.substring(0, endpoint.lastIndexOf(':') + 1);
  }

  private static boolean isWildcard(End listener) {
    return host(listener.socket.local()).matches("[0.:\\[\\]]+");
  }

  private static String network(End end) {
    return end.process().property("boot") + end.process().property("network");
  }
}
