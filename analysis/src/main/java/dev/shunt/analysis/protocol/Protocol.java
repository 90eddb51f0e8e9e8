package dev.shunt.analysis.protocol;

import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The protocols that are decoded. */
public enum Protocol {
  HTTP("HTTP/1.1"),
  HTTP2("HTTP/2"),
  /** Only a request has it: its connection's is HTTP/2. */
  GRPC("gRPC"),
  POSTGRES("PostgreSQL"),
  MYSQL("MySQL"),
  REDIS("Redis");

  /** So many first bytes tell every protocol but HTTP/1.1, which takes its first line. */
  private static final int TELLING_BYTES = 40;

  private static final int MAX_FIRST_LINE = 8192;
  private static final int MAX_SHAPE = 300;
  private static final Pattern METHOD = Pattern.compile("[A-Z]{3,12} [!-~]*+");
  private static final Pattern REQUEST_LINE = Pattern.compile(METHOD + " HTTP/1\\.[01]\r?\n");
  private static final Pattern UNFINISHED_LINE = Pattern.compile(METHOD + "[ -~\r]{0,10}");
  private static final Pattern IDENTIFIER =
      Pattern.compile(
          "(?<=[/:=_.-]|\\s)(\\d++(?![a-zA-Z])|(?=[a-zA-Z-]{0,64}+\\d)[\\p{Alnum}-]{8,}+)");
  private static final Pattern NUMBER = Pattern.compile("\\d++");

  public final String label;

  Protocol(String label) {
    this.label = label;
  }

  /**
   * The protocol of a client that begins a turn with these bytes, or null.
   *
   * @param midStream whether the connection's start may have been missed
   */
  public static @Nullable Protocol of(ByteBuffer first, boolean midStream) {
    int lead = first.get(0);
    if (lead == '*' && Redis.opens(first)) {
      return REDIS;
    }
    if (lead >= 'A'
        && lead <= 'Z'
        && first.limit() > 1
        && first.get(1) >= 'A'
        && REQUEST_LINE.matcher(lineOf(first)).lookingAt()) {
      return HTTP;
    }
    if (Http2Frames.opens(first) || (midStream && Http2Frames.goesOn(first))) {
      return HTTP2;
    }
    if (Postgres.opens(first) || (midStream && Postgres.goesOn(first))) {
      return POSTGRES;
    }
    return Mysql.opens(first) || (midStream && Mysql.goesOn(first)) ? MYSQL : null;
  }

  /** Whether a server's first turn, of this length and these bytes, is MySQL's greeting. */
  public static boolean isGreeting(long length, IntUnaryOperator bytes) {
    return length > Integer.BYTES
        && (bytes.applyAsInt(0) & 0xFF) == length - Integer.BYTES
        && bytes.applyAsInt(1) == 0
        && bytes.applyAsInt(2) == 0
        && bytes.applyAsInt(3) == 0
        && bytes.applyAsInt(4) == Mysql.VERSION;
  }

  /** Whether more bytes could still tell. */
  public static boolean needsMoreThan(ByteBuffer first) {
    return first.limit() < TELLING_BYTES
        || (first.limit() < MAX_FIRST_LINE
            && first.get(0) >= 'A'
            && UNFINISHED_LINE.matcher(lineOf(first)).matches());
  }

  /**
   * Whether a library's method of this name sends a command that its protocol defines as waiting.
   */
  public static boolean hasWaitingCommand(String method) {
    return Redis.waits(method.toUpperCase(Locale.ROOT)) || method.equals("getNotifications");
  }

  /** Likewise for a request of which only the first bytes are on record. */
  public static boolean beginsWaitingCommand(byte[] head) {
    return Redis.beginsWaiting(Bytes.text(ByteBuffer.wrap(head)));
  }

  /** For a stream that begins with the bytes that {@link #of} was given. */
  public Decoder decoder(ByteBuffer first, Decoder.Transcript transcript) {
    return switch (this) {
      case HTTP -> new Http1(transcript);
      case HTTP2, GRPC -> new Http2(transcript, Http2Frames.opens(first));
      case POSTGRES -> new Postgres(transcript, Postgres.opens(first));
      case MYSQL -> new Mysql(transcript, Mysql.opens(first));
      case REDIS -> new Redis(transcript);
    };
  }

  /** Whether a request can overtake another. */
  public boolean multiplexes() {
    return this == HTTP2 || this == GRPC;
  }

  public boolean isHttp() {
    return this == HTTP || multiplexes();
  }

  /** The name with a question mark for each value, which requests of one kind have in common. */
  public String shapeOf(String name) {
    String shape =
        switch (this) {
          case HTTP, HTTP2 ->
              IDENTIFIER.matcher(name.substring(0, (name + "?").indexOf('?'))).replaceAll("?");
          case GRPC -> name;
          case POSTGRES, MYSQL -> Sql.shapeOf(name, this == MYSQL);
          case REDIS -> NUMBER.matcher(IDENTIFIER.matcher(name).replaceAll("?")).replaceAll("?");
        };
    return shape.length() > MAX_SHAPE ? shape.substring(0, MAX_SHAPE) + "..." : shape;
  }

  private static String lineOf(ByteBuffer first) {
    int end = 1;
    while (end < Math.min(first.limit(), MAX_FIRST_LINE) && first.get(end - 1) != '\n') {
      end++;
    }
    return Bytes.text(first.slice(0, end));
  }
}
