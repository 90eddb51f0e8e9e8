package dev.shunt.analysis.request;

import dev.shunt.analysis.Payload;
import dev.shunt.analysis.Plural;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.protocol.Direction;
import dev.shunt.analysis.protocol.Exchange.Pace;
import dev.shunt.analysis.protocol.Exchange.Role;
import dev.shunt.analysis.protocol.Protocol;
import dev.shunt.analysis.secret.Masking;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A request and its answer, as one end saw them. Where the protocol is not decoded it is a
 * <i>turn</i>: what the client sends before it next hears something.
 */
public final class Request {
  static final int HEAD_BYTES = 64;
  static final byte[] NO_BYTES = {};
  static final long NOT_YET = Long.MAX_VALUE;
  private static final int MAX_NAME = 300;
  private static final Pattern TEXT = Pattern.compile("[ -~]{3,}");
  private static final Pattern NUMBER = Pattern.compile("\\d+");

  private final TracedSocket socket;
  private final Peer peer;
  private final boolean reveals;
  private final long number;
  private final long beganTime;
  private final long idleNanos;
  private @Nullable String shape;
  private boolean hasSendersStack;

  @Nullable Protocol protocol;
  String rawName = "";
  Role role = Role.WORK;
  Pace pace = Pace.PROMPT;
  String status = "";
  boolean failed;
  boolean refused;
  @Nullable Request cause;

  long thread;

  long bytes;
  long answerBytes;
  long calls;
  byte[] head = NO_BYTES;
  long stack;

  boolean whole;
  boolean continues;
  boolean held;

  /** Whether, when it was made, the connection's habits promised an answer. */
  boolean looksAwaited;

  long askedTime;
  long answeredTime = NOT_YET;
  long waitingSince = NOT_YET;
  long lastMove;
  long longestPause;

  boolean timed;
  boolean finished;
  long nanos;
  long endTime;

  Request(
      TracedSocket socket,
      Peer peer,
      boolean reveals,
      long number,
      long beganTime,
      long idleNanos) {
    this.socket = socket;
    this.peer = peer;
    this.reveals = reveals;
    this.number = number;
    this.beganTime = beganTime;
    this.idleNanos = idleNanos;
    this.askedTime = beganTime;
    this.lastMove = beganTime;
  }

  public TracedSocket socket() {
    return socket;
  }

  public TracedConnection connection() {
    return Objects.requireNonNull(socket.connection());
  }

  public Peer peer() {
    return peer;
  }

  /** Its place among those that this end has seen, from 1. */
  public long number() {
    return number;
  }

  /** Null for a turn. */
  public @Nullable Protocol protocol() {
    return protocol;
  }

  /** Whether another request on its connection can overtake it. */
  public boolean isMultiplexed() {
    return protocol != null && protocol.multiplexes();
  }

  public boolean isDecoded() {
    return protocol != null;
  }

  /**
   * Such as {@code GET /pay?id=7}, or for a turn its first bytes. It is masked, but not escaped.
   */
  public String name() {
    if (protocol != null) {
      return shown(rawName);
    }
    if (bytes == 0) {
      return "a request that is not on record";
    }
    return head.length > 0
        ? Payload.quoted(head, bytes)
        : Plural.count(bytes, "byte") + (isEncrypted() ? " of TLS" : "");
  }

  /** The name as it stands in a sentence. */
  public String quotedName() {
    return protocol == null ? name() : '"' + name() + '"';
  }

  /** What requests that differ only in their values have in common. It may hold a credential. */
  public String shapeKey() {
    if (shape == null) {
      shape = protocol != null ? protocol.shapeOf(rawName) : shapeOfTurn();
    }
    return shape;
  }

  /** The same, to show. */
  public String shape() {
    return shown(shapeKey());
  }

  public Role role() {
    return role;
  }

  public Pace pace() {
    return protocol == null && Protocol.beginsWaitingCommand(head) ? Pace.MAY_WAIT : pace;
  }

  /** Such as {@code 404}; empty if there is none. */
  public String status() {
    return status;
  }

  public boolean hasFailed() {
    return failed;
  }

  /** Whether the server said that it was closing, in place of an answer. */
  public boolean wasRefused() {
    return refused;
  }

  /** The inbound request that its thread was serving, if any. */
  public @Nullable Request cause() {
    return cause;
  }

  /** The one that sent the request; at a server's end, the one that read it. */
  public long thread() {
    return thread;
  }

  public long bytes(Direction direction) {
    return direction == Direction.TO_SERVER ? bytes : answerBytes;
  }

  /** How many calls moved a turn's request. */
  public long calls() {
    return calls;
  }

  /** False if a decoder has seen only a part of it. */
  public boolean isWhole() {
    return whole;
  }

  /** Whether only a pause parts this turn from the one before, which had no answer. */
  public boolean continuesLast() {
    return continues;
  }

  /** When the request's first byte moved. */
  public long beganTime() {
    return beganTime;
  }

  /** How long nothing had moved on the connection by then. */
  public long idleNanos() {
    return idleNanos;
  }

  /** When the request's last byte moved. */
  public long askedTime() {
    return askedTime;
  }

  /** Whether its answer has begun. */
  public boolean isAnswered() {
    return answeredTime != NOT_YET;
  }

  /** {@link Long#MAX_VALUE} until its answer begins. */
  public long answeredTime() {
    return answeredTime;
  }

  /** When the latest of its bytes, or of its answer's, moved. */
  public long lastMove() {
    return lastMove;
  }

  /** The longest pause after which its answer went on. */
  public long longestPause() {
    return longestPause;
  }

  /** Of one that is answered. The time before a client began to read does not count. */
  public long firstByteNanos() {
    return Math.max(0, answeredTime - waitingSince);
  }

  /** Once it has ended: whether anybody waited for it, so that {@link #nanos} means something. */
  public boolean isTimed() {
    return timed;
  }

  /** False if the answer, or its rest, never came. */
  public boolean isFinished() {
    return finished;
  }

  /** All the time that was spent waiting for its answer. */
  public long nanos() {
    return nanos;
  }

  /** When the wait ended, or was last known to go on. */
  public long endTime() {
    return endTime;
  }

  /** Whether the thread that sent the request then waited in a read. */
  public boolean holdsItsThread() {
    return held;
  }

  /** The request's first bytes, if they were kept and are not encrypted. */
  public byte[] head() {
    return head.clone();
  }

  /** None unless the agent had a reason to take one. At a server's end, that of the answer. */
  public List<String> stack() {
    return socket.process().stack(stack);
  }

  public boolean hasStack() {
    return stack != 0;
  }

  /** The innermost frame of the user's own code in that stack. */
  public Optional<String> line() {
    return socket.process().ownCode().in(stack());
  }

  /** Whether its bytes are TLS's, and what they hold is not on record. */
  public boolean isEncrypted() {
    return !socket.hasPlaintext() && socket.isEncryptedAt(lastMove);
  }

  /** The sender's tells more than that of a thread which only reads. */
  void offerStack(long offered, boolean isSenders) {
    if (offered != 0 && (stack == 0 || (isSenders && (!hasSendersStack || line().isEmpty())))) {
      stack = offered;
      hasSendersStack = isSenders;
    }
  }

  private String shapeOfTurn() {
    Matcher text = TEXT.matcher(new String(head, StandardCharsets.ISO_8859_1));
    return isEncrypted()
        ? "TLS"
        : text.lookingAt() ? NUMBER.matcher(text.group()).replaceAll("?") : "other bytes";
  }

  private String shown(String raw) {
    byte[] text = raw.getBytes(StandardCharsets.ISO_8859_1);
    if (!reveals) {
      Masking.apply(text);
    }
    String name = new String(text, StandardCharsets.UTF_8).strip().replaceAll("\\s+", " ");
    return name.length() > MAX_NAME ? name.substring(0, MAX_NAME) + "..." : name;
  }
}
