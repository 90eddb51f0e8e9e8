package dev.shunt.core.format;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a record tells. The subject is a socket unless stated, and {@link Values} names the values.
 * A code never changes its meaning, and a reader skips those it does not know.
 */
public enum RecordType {
  // Calls.
  SOCKET(1),
  /** Text: the endpoint, as bound if the call succeeded. */
  BIND(2),
  LISTEN(3),
  /** Text: the peer. Result: 1, or a status while it is pending. */
  CONNECT(4),
  /** Result: 1 if connected, else would-block. */
  FINISH_CONNECT(5),
  /** Text: the peer. A {@link #CONNECTED} note follows if the connection is handled. */
  ACCEPT(6),
  READ(7),
  SCATTER(8),
  WRITE(9),
  GATHER(10),
  TRANSFER(11),
  /** The byte is not part of the stream's offsets. */
  URGENT(12),
  AVAILABLE(13),
  /** A thread waits after a call that would block. */
  AWAIT(14),
  /** An asynchronous channel waits, until its next call in that direction. */
  AWAIT_ASYNC(15),
  BLOCKING(16),
  /** Text: {@code NAME=value}. */
  SET_OPTION(17),
  GET_OPTION(18),
  SHUTDOWN(19),
  /** The socket is closed under a thread that is in a call. {@link #CLOSE} comes when it leaves. */
  PRE_CLOSE(20),
  CLOSE(21),
  /** A key's new interests. The subject is 0 for a channel that is not handled. */
  INTEREST(22),
  /** The subject is a selector. Result: the number of ready keys. */
  SELECT(23),

  // Notes. One that a thread writes inside a call belongs to that call.
  /** The first record. Text: {@code key=value} lines. */
  PROCESS(64),
  /** Text: the name of the record's thread. It may repeat. */
  THREAD(65),
  /** The subject is a stack's number. Text: one frame a line, innermost first. */
  STACK(66),
  /** Text: the local endpoint, a space, and the peer's. */
  CONNECTED(67),
  /** Payload. It comes before the return of the call that moved it. */
  DATA(68),
  /** The CRC-32C of a whole block, or of the last one so far. */
  DIGEST(69),
  /** Text: {@code offered}, {@code joined}, {@code paired}, or the reason for staying on TCP. */
  PAIRING(70),
  /** The gate as a thread goes to sleep for input, if it differs from the socket's last note. */
  GATE(71),
  /** The thread was in a call when tracing began. The subject is 0 if unknown. Text: the call. */
  BLOCKED(72),
  /** One single call of a split gather or scatter, if it moved bytes. */
  PIECE(73),
  /** A connect failed and was repeated. Text: the peer and the exception. */
  ATTEMPT(74),
  /** An injected fault. Text: a rule that would cause just it again. */
  FAULT(75),
  SLOW(76),
  STILL(77),
  ENDED(78),
  RESTATED(79),
  /** What went into TLS or came out of it. Its offsets are its own, and not the socket's. */
  PLAINTEXT(80),
  /** Where a thread is, outside any socket call. Text: the lock that it waits for. */
  SIGHTING(81),
  /** What the kernel holds of a socket on which nothing has lately moved, if that has changed. */
  QUEUES(82),
  /** The stack from which the socket's latest turn was sent. */
  SENDER(83),
  /** After a late answer, a read has returned bytes that are older than the latest request. */
  LAG(84);

  private static final int FIRST_NOTE = 64;
  private static final @Nullable RecordType[] BY_CODE = new RecordType[256];

  static {
    for (RecordType type : values()) {
      BY_CODE[type.code] = type;
    }
  }

  public final int code;

  /** Such as {@code finish-connect}. */
  public final String label;

  RecordType(int code) {
    this.code = code;
    this.label = name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static @Nullable RecordType ofCode(int code) {
    return BY_CODE[code];
  }

  public boolean isCall() {
    return code < FIRST_NOTE;
  }

  public boolean holdsPayload() {
    return this == DATA || this == PLAINTEXT;
  }

  public boolean reads() {
    return this == READ || this == SCATTER;
  }

  public boolean writes() {
    return this == WRITE || this == GATHER || this == TRANSFER;
  }
}
