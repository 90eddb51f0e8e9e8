package dev.shunt.core.format;

/** Where each type of record keeps its values, and what they mean. */
public final class Values {
  /** The result of a call that threw. The others are those of {@code SocketCalls}. */
  public static final int THROWN = -5;

  /** Digests cover blocks of this size, counted from the start of each direction. */
  public static final int BLOCK_SIZE = 64 << 10;

  // Reads and writes. The last two come only with the return.
  public static final int IO_LENGTH = 0;
  public static final int IO_PIECES = 1;
  public static final int IO_BLOCKING = 2;

  /** The position in the stream of the call's first byte. */
  public static final int IO_OFFSET = 3;

  public static final int IO_RING_BYTES = 4;

  /** The CRC-32C of the unfinished block after this call, or -1 if it is not recorded. */
  public static final int IO_DIGEST = 5;

  /**
   * The one value of LISTEN (backlog), URGENT (the byte), BLOCKING (0 or 1), SHUTDOWN (0 for input,
   * 1 for output) and AWAIT_ASYNC (poll bits).
   */
  public static final int ARGUMENT = 0;

  public static final int AWAIT_EVENT = 0;

  /** 0 for no limit. */
  public static final int AWAIT_NANOS = 1;

  public static final int INTEREST_SELECTOR = 0;

  /** {@code SelectionKey.OP_*} bits, or -1 for a cancelled key. */
  public static final int INTEREST_OPS = 1;

  /** In milliseconds: 0 polls, and -1 has no limit. */
  public static final int SELECT_TIMEOUT = 0;

  /** From here on, pairs of a socket (0 if not handled) and its poll bits. */
  public static final int SELECT_READY = 1;

  public static final int PROCESS_PID = 0;

  /** Nanoseconds since 1970 at the record's time. */
  public static final int PROCESS_WALL_CLOCK = 1;

  public static final int PROCESS_PAYLOAD_LIMIT = 2;

  /** 1 if tracing began while the process was running. */
  public static final int PROCESS_ATTACHED = 3;

  public static final int CONNECTED_ROLE = 0;
  public static final int CONNECTED_STACK = 1;
  public static final int CONNECTED_SERVES = 2;

  /** 1 if it had TCP_NODELAY when tracing began. */
  public static final int CONNECTED_NO_DELAY = 3;

  public static final int ROLE_DIALLED = 0;
  public static final int ROLE_ACCEPTED = 1;

  /** It was open before tracing began, so its offsets count from then. */
  public static final int ROLE_FOUND = 2;

  // DATA, DIGEST and PLAINTEXT. The last has its length, and its unfinished block's digest or -1.
  public static final int STREAM_DIRECTION = 0;
  public static final int STREAM_OFFSET = 1;
  public static final int DIGEST_LENGTH = 2;
  public static final int DIGEST_VALUE = 3;

  public static final int RECEIVED = 0;
  public static final int SENT = 1;

  /** 0 to 4: SHUT, INVITED, OPEN, SEALED, RETIRED. */
  public static final int GATE_STATE = 0;

  public static final int GATE_TAIL = 1;
  public static final int GATE_HEAD = 2;

  /** TCP bytes that were sent and must be read first. They will wake the sleeper. */
  public static final int GATE_TCP_DUE = 3;

  public static final int SIGHTING_STATE = 0;
  public static final int SIGHTING_STACK = 1;

  /** The thread that holds the lock, or 0. */
  public static final int SIGHTING_OWNER = 2;

  /** How long the wait is known to have lasted, and how long it may have; -1 for any time. */
  public static final int SIGHTING_LEAST_AGE = 3;

  public static final int SIGHTING_MOST_AGE = 4;

  /** It has left the place where it was last seen. */
  public static final int STATE_MOVED_ON = 0;

  public static final int STATE_PARKED = 1;
  public static final int STATE_RUNNING = 2;

  /** Linux's number for the TCP state. */
  public static final int QUEUES_STATE = 0;

  public static final int QUEUES_UNREAD = 1;

  /** Written, and not yet acknowledged. */
  public static final int QUEUES_UNSENT = 2;

  /** What the other end has not read, or -1 if that is on another host. */
  public static final int QUEUES_PEER_UNREAD = 3;

  public static final int TCP_CLOSE_WAIT = 8;

  public static final int SENDER_STACK = 0;

  /** 0 once the program has caught up. */
  public static final int LAG_BEHIND = 0;

  public static final int LAG_STACK = 1;
  public static final int CONNECT_STACK = 0;
  public static final int BLOCKED_STACK = 0;
  public static final int SLOW_STACK = 0;
  public static final int FAULT_STACK = 0;

  /** 1 if a test or a later agent asked for the fault, and not the options of the first agent. */
  public static final int FAULT_ADDED = 1;

  public static final int PIECE_LENGTH = 0;
  public static final int PIECE_RESULT = 1;
  public static final int PIECE_RING_BYTES = 2;

  /** Bytes that follow others of their direction after so long are a message of their own. */
  public static final long MESSAGE_PAUSE_NANOS = 250_000_000;

  private Values() {}
}
