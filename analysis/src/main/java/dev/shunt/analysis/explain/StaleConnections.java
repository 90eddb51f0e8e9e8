package dev.shunt.analysis.explain;

import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.protocol.Direction;
import dev.shunt.analysis.protocol.Exchange;
import dev.shunt.analysis.request.Conversation;
import dev.shunt.analysis.request.Request;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds a client that used an idle connection again after its server had closed it. */
final class StaleConnections {
  private static final long IDLE = Values.MESSAGE_PAUSE_NANOS;

  /** A close that had come before the request is read without a wait. */
  private static final long AT_ONCE = 10_000_000;

  /** TLS's closing alerts are no request. */
  private static final long ALERT_BYTES = 80;

  private final Run run;
  private final Findings findings;

  StaleConnections(Run run, Findings findings) {
    this.run = run;
    this.findings = findings;
  }

  /** Takes a socket's record after the run has. */
  void accept(Actor actor, TraceRecord record, End end) {
    if (record.phase != TraceRecord.Phase.RETURN
        || !(record.result == Values.THROWN || record.result == SocketCalls.END_OF_STREAM)
        || !(record.type.reads() || record.type.writes())
        || !isInUse(end)) {
      return;
    }
    Call call = Call.of(actor, record);
    Conversation conversation = run.conversationOf(end);
    Request request = conversation.latest();
    if (request != null
        && call.time() - request.askedTime() < Moment.PATIENCE
        && follows(request, end)) {
      boolean heard =
          request.bytes(Direction.TO_CLIENT) > (request.isEncrypted() ? ALERT_BYTES : 0);
      boolean closedBefore =
          end.other != null
              ? hadClosed(end.other, request.beganTime())
              : end.hasLostPeerBy(request.beganTime())
                  || call.metReset()
                  || (record.duration < AT_ONCE && end.waitedUntil < request.askedTime());
      if (!heard
          && closedBefore
          && (call.metReset() || record.result == SocketCalls.END_OF_STREAM)
          && (request.isEncrypted()
              ? request.bytes(Direction.TO_SERVER) > ALERT_BYTES
              : conversation.isSubstantial(request))) {
        report(end, request, Words.did(call));
      }
    } else if (record.type.writes()
        && call.metReset()
        && call.began() - end.lastProgress() >= IDLE
        && conversation.open().isEmpty()
        && (conversation.answered() > 0 || end.isUntouched())
        && call.length() > (end.socket.speaksTls() ? ALERT_BYTES : 0)
        && (end.other == null || hadClosed(end.other, call.began()))) {
      report(
          end,
          actor
              + " wrote "
              + Words.bytes(call.length())
              + " to "
              + Words.peer(end.socket)
              + end.sendersStack().place("from"),
          call.began(),
          call.began() - end.lastProgress(),
          Words.did(call),
          null);
    }
  }

  /** A server may say why it closes, which the client takes for its next answer. */
  void ended(Request request) {
    End end = request.wasRefused() && !request.isMultiplexed() ? run.endOf(request) : null;
    if (end != null
        && isInUse(end)
        && follows(request, end)
        && request.role() != Exchange.Role.PROBE
        && request.nanos() < IDLE) {
      report(end, request, "the server's last word was " + request.status());
    }
  }

  private boolean isInUse(End end) {
    return end.socket.isClient()
        && end.close == null
        && !end.outputShut
        && !end.hadResetInjected
        && !findings.explains(end);
  }

  private static boolean follows(Request request, End end) {
    return request.idleNanos() >= IDLE
        && (request.number() > 1 || end.socket.role() == TracedSocket.Role.FOUND);
  }

  private static boolean hadClosed(End server, long time) {
    return server.socket.closedTime() <= time || server.outputShut || server.isAbandonedAt(time);
  }

  private void report(End end, Request request, String outcome) {
    report(end, Words.request(request), request.beganTime(), request.idleNanos(), outcome, request);
  }

  private void report(
      End end, String use, long time, long idle, String outcome, @Nullable Request request) {
    boolean older =
        end.socket.role() == TracedSocket.Role.FOUND && time - idle <= end.socket.connectedTime();
    List<String> evidence = new ArrayList<>(List.of(outcome));
    if (end.other != null && end.other.close != null) {
      evidence.add(Words.did(end.other.close));
    }
    findings.add(
        Finding.Kind.STALE_CONNECTION,
        use,
        use
            + ", but the server had closed that connection, which had been idle for "
            + (older ? "at least " : "")
            + Words.span(idle)
            + ".",
        evidence,
        time,
        List.of(end),
        request);
  }
}
