package dev.shunt.analysis.explain;

import dev.shunt.analysis.exchange.Conversation;
import dev.shunt.analysis.exchange.Exchange;
import dev.shunt.analysis.exchange.Exchanges;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.model.TracedSocket.Role;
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

/** Every socket, selector and waiting thread. Its size does not grow with the number of calls. */
final class Run {
  private record SelectorId(TracedProcess process, long number) {}

  final Waits waits = new Waits();
  final Exchanges exchanges = new Exchanges();

  /** Those in which no thread can go on by itself. */
  private final Set<TracedProcess> still = new HashSet<>();

  private final Map<TracedSocket, End> ends = new LinkedHashMap<>();
  private final Map<SelectorId, Selector> selectors = new HashMap<>();
  private final Map<String, List<End>> listenersByPort = new HashMap<>();

  Run(Trace trace) {
    for (TracedProcess process : trace.processes()) {
      process.sockets().forEach(socket -> ends.put(socket, new End(socket)));
    }
    for (End end : ends.values()) {
      end.other = ends.get(end.socket.otherEnd());
      if (end.socket.role() == Role.LISTENER) {
        listenersByPort.computeIfAbsent(port(end.socket.local()), p -> new ArrayList<>()).add(end);
      }
    }
  }

  /** Returns the exchange whose answer this record begins. */
  @Nullable Exchange accept(Actor actor, TraceRecord record, @Nullable End end) {
    waits.accept(actor, record);
    if (record.type == RecordType.STILL && record.value(Values.ARGUMENT) != 0) {
      still.add(actor.process());
    } else if (record.type == RecordType.STILL) {
      still.remove(actor.process());
    }
    if (record.type == RecordType.SELECT) {
      noteRoom(actor.process(), record);
    }
    if (end == null) {
      return null;
    }
    end.accept(actor, record);
    if (record.type == RecordType.INTEREST) {
      selector(actor.process(), record.value(Values.INTEREST_SELECTOR))
          .changeKey(end, actor, record);
    }
    return exchanges.accept(end.socket, record);
  }

  /** Nothing is known of the process from now on. */
  void detach(TracedProcess process) {
    waits.forget(process);
    process.sockets().forEach(socket -> Objects.requireNonNull(ends.get(socket)).detached = true);
  }

  boolean isStill(TracedProcess process) {
    return still.contains(process);
  }

  Conversation conversationOf(End end) {
    return exchanges.on(end.socket);
  }

  /**
   * Whether a client closed just after a request for which no thread waited, as one does that shuts
   * down with requests in flight. Its server has read it all, so nothing was lost.
   */
  boolean cancelled(End client) {
    if (client.close == null || client.other == null || !client.socket.isClient()) {
      return false;
    }
    Exchange request = conversationOf(client).open();
    return request != null
        && !request.holdsItsThread()
        && conversationOf(client).answered() > 0
        && client.close.time() - request.askedTime() < Moment.PATIENCE
        && client.other.unread() == 0;
  }

  End endOf(Exchange exchange) {
    return Objects.requireNonNull(ends.get(exchange.socket()));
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
