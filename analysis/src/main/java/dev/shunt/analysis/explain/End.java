package dev.shunt.analysis.explain;

import dev.shunt.analysis.explain.Wait.For;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedProcess.Ending;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.model.TracedSocket.Role;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.RecordText;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.core.format.Values;
import dev.shunt.core.options.FaultKind;
import java.nio.channels.SelectionKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is remembered of one socket, as of the last record seen. */
final class End {
  /** The gate as a thread last went to sleep for input. */
  record Gate(long time, String state, long tail, long head, long tcpDue) {}

  /** What the kernel held at that time. The peer's count is -1 if it is unknown. */
  record Queues(long time, boolean peerHasClosed, long unread, long unsent, long peerUnread) {}

  final TracedSocket socket;

  /** Null if the other end is not in the trace. */
  @Nullable End other;

  long sent;
  long received;
  long sentOnRing;
  long receivedOnRing;
  long readsWithBytes;

  /** The thread that connected or accepted it; for a listener, the last to listen or accept. */
  @Nullable Actor opener;

  @Nullable Call lastRead;
  @Nullable Call lastReceipt;
  @Nullable Call lastSend;

  /** The first write with a byte that the other end never reads. */
  @Nullable Call firstUnreadSend;

  @Nullable Call listen;
  @Nullable Call connect;
  @Nullable Call connectFailure;
  @Nullable Call reset;
  @Nullable Call close;
  @Nullable Gate gate;
  @Nullable Wait asynchronousInput;
  @Nullable Wait asynchronousOutput;

  boolean blocks = true;
  boolean outputShut;
  boolean inputShut;
  boolean lingersZero;
  boolean noDelay;
  boolean waitExpired;
  boolean hadResetInjected;

  /** Whether a selector has found room in it since its last write. */
  boolean hasRoom;

  /** One thread has written while another waited to read, so a waiting reader silences nobody. */
  boolean hasOwnReader;

  /** Whether recording has stopped while its process went on. */
  boolean detached;

  /** When a read last gave up or woke with nothing. */
  long waitedUntil;

  /** As a thread that waits to read was last seen. */
  List<String> readersStack = List.of();

  /** The last write, if it took only part of its bytes and no room was awaited for the rest. */
  @Nullable Call shortWrite;

  /** The last with which it was registered. */
  @Nullable Selector selector;

  /** How many writes have followed each other with no read between; negative for reads. */
  long streak;

  /** Whether one of those reads has had to wait. */
  boolean hasPausedInTurn;

  /** Whether its last record has gone by. */
  boolean isPast;

  /** Whether its connection has a finding, which silences those of its effects. */
  boolean isExplained;

  private @Nullable Queues queues;
  private long senderStack;
  private @Nullable Actor blockedReader;
  private boolean wantsRoom;

  End(TracedSocket socket) {
    this.socket = socket;
  }

  TracedProcess process() {
    return socket.process();
  }

  String owner() {
    return process().label();
  }

  /** Such as {@code c3}. */
  String label() {
    TracedConnection connection = socket.connection();
    if (connection != null) {
      return connection.label();
    }
    String endpoint = socket.peer().isEmpty() ? socket.local() : socket.peer();
    // The address of a listener that is older than the trace is not on record.
    return endpoint.isEmpty() ? "socket #" + socket.id() : endpoint;
  }

  boolean isLive() {
    return process().ending() == Ending.RUNNING || process().ending() == Ending.DETACHED;
  }

  /** Whether its process has ended with the socket open, and makes no call after this time. */
  boolean isAbandonedAt(long time) {
    Ending ending = process().ending();
    return (ending == Ending.KILLED || ending == Ending.EXITED)
        && close == null
        && time > process().lastTime();
  }

  /** Whether no call of its process is missing so far. */
  boolean isOnRecord() {
    return !detached && process().ending().isComplete();
  }

  /** Whether both ends have counted every byte from the first. */
  boolean isCounted() {
    return other != null && countsAll() && other.countsAll();
  }

  /** The bytes sent to this end that it has not read; 0 if that is unknown. */
  long unread() {
    return other != null && isCounted() ? Math.max(0, other.sent - received) : 0;
  }

  /** The kernel's last word, unless bytes have moved since. */
  Queues queues() {
    return queues != null && queues.time >= lastProgress()
        ? queues
        : new Queues(lastProgress(), hasLostPeerBy(Long.MAX_VALUE), 0, 0, -1);
  }

  /** Whether the kernel had seen the peer's close by then. */
  boolean hasLostPeerBy(long time) {
    return queues != null && queues.peerHasClosed && queues.time <= time;
  }

  /** From where it was last seen to send. */
  Stack sendersStack() {
    return new Stack(process(), process().stack(senderStack));
  }

  /** Whether it is connected, and neither closed nor off the record. */
  boolean isOpen() {
    return socket.connection() != null && close == null && isOnRecord();
  }

  /** Whether it is older than the trace, and no byte has moved on it since. */
  boolean isUntouched() {
    return socket.role() == Role.FOUND && sent + received == 0;
  }

  boolean mayHaveInput() {
    return (other == null || isCounted())
        ? unread() > 0
        : timeOf(other.lastSend) > timeOf(lastReceipt);
  }

  boolean receivesMoreLater() {
    return socket.received().bytes() > received;
  }

  boolean isAtEndOfStream() {
    return lastRead != null && lastRead.result() == SocketCalls.END_OF_STREAM;
  }

  /** Whether it only checked that the port is open, and was gone before anything was said. */
  boolean wasProbe() {
    return socket.role() == Role.DIALLED
        && sent == 0
        && lastRead == null
        && close != null
        && other != null
        && other.firstUnreadSend != null
        && other.firstUnreadSend.time() > close.time();
  }

  /** Whether it had closed before the other end began the first write that it did not read. */
  boolean closedBeforeTheWrite() {
    Call unread = other == null ? null : other.firstUnreadSend;
    return close != null && unread != null && close.time() <= unread.began();
  }

  /** Whether it read the start of the peer's turn, found no more, and did not answer. */
  boolean stoppedMidway() {
    return lastRead != null
        && lastRead.result() == SocketCalls.WOULD_BLOCK
        && timeOf(lastReceipt) > timeOf(lastSend);
  }

  /** When bytes last moved at this end, or else when it was connected. */
  long lastProgress() {
    return Math.max(socket.connectedTime(), Math.max(timeOf(lastSend), timeOf(lastReceipt)));
  }

  static long timeOf(@Nullable Call call) {
    return call == null ? Long.MIN_VALUE : call.time();
  }

  static boolean hasExpired(TraceRecord await) {
    // The kernel counts in milliseconds.
    long limit = await.value(Values.AWAIT_NANOS);
    return limit > 0 && await.duration >= limit - 1_000_000;
  }

  void accept(Actor actor, TraceRecord record) {
    boolean returned = record.phase == Phase.RETURN;
    switch (record.type) {
      case READ, SCATTER -> read(actor, record);
      case WRITE, GATHER, TRANSFER -> wrote(actor, record);
      case CONNECTED -> {
        opener = socket.role() == Role.FOUND ? null : actor;
        noDelay |= record.value(Values.CONNECTED_NO_DELAY) != 0;
      }
      case ACCEPT -> opener = actor;
      case FAULT -> hadResetInjected |= record.text().startsWith(FaultKind.RESET.label);
      case BLOCKING -> blocks = record.value(Values.ARGUMENT) != 0;
      case LISTEN -> {
        opener = actor;
        listen = Call.of(actor, record);
      }
      case CONNECT, FINISH_CONNECT -> connecting(actor, record);
      case AWAIT -> {
        waitExpired |= returned && hasExpired(record);
        if ((record.value(Values.AWAIT_EVENT) & SocketCalls.POLL_IN) != 0) {
          blockedReader = returned ? null : actor;
          waitedUntil = Math.max(record.time, record.lastRepeatTime);
        } else {
          shortWrite = null;
        }
      }
      case BLOCKED, SLOW -> {
        if (readersStack.isEmpty() || actor.equals(blockedReader)) {
          readersStack = process().stack(record.value(Values.SLOW_STACK));
        }
      }
      case AWAIT_ASYNC -> awaitAsynchronously(actor, record);
      case INTEREST -> {
        long interests = record.value(Values.INTEREST_OPS);
        wantsRoom = interests > 0 && (interests & SelectionKey.OP_WRITE) != 0;
        shortWrite = wantsRoom ? null : shortWrite;
      }
      case SET_OPTION -> {
        if (record.text().startsWith("SO_LINGER=")) {
          lingersZero = record.text().equals("SO_LINGER=0");
        } else if (record.text().startsWith("TCP_NODELAY=")) {
          noDelay = record.text().endsWith("true");
        }
      }
      case SHUTDOWN -> {
        boolean input = record.value(Values.ARGUMENT) == SocketCalls.SHUT_READ;
        inputShut |= input;
        outputShut |= !input;
      }
      case PRE_CLOSE, CLOSE -> close = close == null ? Call.of(actor, record) : close;
      case SENDER -> senderStack = record.value(Values.SENDER_STACK);
      case QUEUES ->
          queues =
              new Queues(
                  record.time,
                  record.value(Values.QUEUES_STATE) == Values.TCP_CLOSE_WAIT,
                  record.value(Values.QUEUES_UNREAD),
                  record.value(Values.QUEUES_UNSENT),
                  record.value(Values.QUEUES_PEER_UNREAD));
      case GATE ->
          gate =
              new Gate(
                  record.time,
                  RecordText.gateState(record.value(Values.GATE_STATE)),
                  record.value(Values.GATE_TAIL),
                  record.value(Values.GATE_HEAD),
                  record.value(Values.GATE_TCP_DUE));
      default -> {}
    }
  }

  private boolean countsAll() {
    return socket.role() != Role.FOUND && isOnRecord();
  }

  private void read(Actor actor, TraceRecord record) {
    blockedReader = record.phase == Phase.ENTER ? actor : null;
    if (record.duration >= Moment.PATIENCE) {
      waitedUntil = record.time;
    }
    if (record.phase != Phase.RETURN) {
      return;
    }
    asynchronousInput = null;
    lastRead = Call.of(actor, record);
    noteReset(lastRead);
    if (record.result > 0) {
      lastReceipt = lastRead;
      streak = Math.min(streak, 0) - 1;
      received += record.result;
      receivedOnRing += record.value(Values.IO_RING_BYTES);
      readsWithBytes++;
    }
  }

  private void wrote(Actor actor, TraceRecord record) {
    hasOwnReader |= blockedReader != null && !blockedReader.equals(actor);
    if (record.phase != Phase.RETURN) {
      return;
    }
    asynchronousOutput = null;
    hasRoom = false;
    Call call = Call.of(actor, record);
    shortWrite =
        !wantsRoom
                && record.value(Values.IO_BLOCKING) == 0
                && record.result > 0
                && record.result < call.length()
            ? call
            : null;
    if (!outputShut) {
      noteReset(call);
    }
    if (record.result > 0) {
      lastSend = call;
      streak = Math.max(streak, 0) + 1;
      hasPausedInTurn = false;
      sent += record.result;
      sentOnRing += record.value(Values.IO_RING_BYTES);

      if (firstUnreadSend == null && (other == null || sent > other.socket.received().bytes())) {
        firstUnreadSend = call;
      }
    }
  }

  private void noteReset(Call call) {
    if (call.metReset() && reset == null && close == null) {
      reset = call;
    }
  }

  private void connecting(Actor actor, TraceRecord record) {
    asynchronousOutput = null;
    if (connect == null) {
      connect = Call.of(actor, record);
    }
    if (record.result == Values.THROWN && connectFailure == null) {
      connectFailure = Call.of(actor, record);
    }
  }

  private void awaitAsynchronously(Actor actor, TraceRecord record) {
    long events = record.value(Values.ARGUMENT);
    if ((events & SocketCalls.POLL_IN) != 0 && asynchronousInput == null) {
      asynchronousInput = asynchronous(actor, record, For.INPUT, "an asynchronous read");
    }
    if ((events & SocketCalls.POLL_OUT) != 0 && asynchronousOutput == null) {
      shortWrite = null;
      asynchronousOutput = asynchronous(actor, record, For.OUTPUT, "an asynchronous write");
    }
  }

  private static Wait asynchronous(Actor actor, TraceRecord record, For what, String call) {
    return Wait.begun(actor, record.subject, what, Wait.Style.ASYNCHRONOUS, call, 0, record.time);
  }
}
