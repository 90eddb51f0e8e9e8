package dev.shunt.analysis.protocol;

import static dev.shunt.analysis.protocol.Direction.TO_CLIENT;
import static dev.shunt.analysis.protocol.Direction.TO_SERVER;

import io.netty.handler.codec.http2.Http2Headers;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** HTTP/2 and gRPC. A stream's content is its headers, written as HTTP/1.1 would, and its data. */
final class Http2 implements Decoder {
  private static final List<String> GRPC_CODES =
      List.of(
          ("OK CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND ALREADY_EXISTS PERMISSION_DENIED"
                  + " RESOURCE_EXHAUSTED FAILED_PRECONDITION ABORTED OUT_OF_RANGE UNIMPLEMENTED INTERNAL UNAVAILABLE"
                  + " DATA_LOSS UNAUTHENTICATED")
              .split(" ", -1));
  private static final int FIRST_FINAL = 200;

  private static final class Call {
    final Exchange exchange;
    boolean grpc;
    boolean named;
    boolean asked;
    int status;
    int grpcStatus = -1;

    /** Once the request is whole. Until then the client may be streaming. */
    Exchange.Pace pace = Exchange.Pace.PROMPT;

    Call(Exchange exchange) {
      this.exchange = exchange;
    }
  }

  private final Transcript transcript;
  private final Map<Integer, Call> calls = new HashMap<>();
  private final Frames client;
  private final Frames server;
  private int prefaceLeft;
  private int lastStream;

  Http2(Transcript transcript, boolean fromStart) {
    this.transcript = transcript;
    this.prefaceLeft = fromStart ? Http2Frames.PREFACE.length() : 0;
    this.client = new Frames(TO_SERVER, !fromStart);
    // A server may have spoken first, as after an upgrade.
    this.server = new Frames(TO_CLIENT, true);
  }

  @Override
  public void next(Direction direction, ByteBuffer bytes, long offset) {
    int skipped =
        direction == TO_SERVER
            ? Bytes.take(bytes, Math.min(prefaceLeft, bytes.remaining())).limit()
            : 0;
    prefaceLeft -= skipped;
    (direction == TO_SERVER ? client : server).next(bytes, offset + skipped);
  }

  private final class Frames extends Framer {
    private final Direction direction;
    private final HeaderTable table;
    private final ByteArrayOutputStream block = new ByteArrayOutputStream();
    private boolean endsStream;
    private boolean promises;
    private @Nullable Call call;

    Frames(Direction direction, boolean midStream) {
      this.direction = direction;
      this.table = new HeaderTable(midStream);
    }

    @Override
    int headerLength() {
      return Http2Frames.HEADER;
    }

    @Override
    long begin() {
      Undecodable.unless(Http2Frames.isSound(header, 0));
      int size = header.getInt(0) >>> 8;
      if (type() == Http2Frames.HEADERS && direction == TO_SERVER && stream() > lastStream) {
        lastStream = stream();
        Exchange exchange = transcript.ask(start);
        exchange.name(Protocol.HTTP2, "an HTTP/2 request");
        exchange.pace(Exchange.Pace.MAY_WAIT);
        calls.put(stream(), new Call(exchange));
      }
      call = calls.get(stream());
      if (type() == Http2Frames.DATA || type() == Http2Frames.HEADERS) {
        endsStream = has(Http2Frames.END_STREAM);
        if (call != null) {
          call.exchange.took(direction, Http2Frames.HEADER + size);
        }
      }
      return size;
    }

    @Override
    void body(ByteBuffer body, long offset) {
      switch (type()) {
        case Http2Frames.DATA -> rest(unpadded(body), offset);
        case Http2Frames.HEADERS, Http2Frames.PUSH_PROMISE -> {
          promises = type() == Http2Frames.PUSH_PROMISE;
          block.reset();
          Bytes.take(unpadded(body), promises ? Integer.BYTES : has(Http2Frames.PRIORITY) ? 5 : 0);
          gather(body, offset);
        }
        case Http2Frames.CONTINUATION -> gather(body, offset);
        case Http2Frames.RST_STREAM -> {
          if (call != null) {
            calls.remove(stream());
            call.exchange.meant(direction, "\r\nreset: " + body.getInt(), offset);
            call.exchange.abandoned(
                direction == TO_SERVER ? "cancelled" : "reset", direction == TO_CLIENT);
          }
        }
        default -> {}
      }
    }

    @Override
    void rest(ByteBuffer bytes, long offset) {
      if (call != null && type() == Http2Frames.DATA) {
        call.exchange.said(direction, bytes.slice(), offset + bytes.position());
      }
    }

    @Override
    void end() {
      boolean last =
          type() == Http2Frames.DATA
              || ((type() == Http2Frames.HEADERS || type() == Http2Frames.CONTINUATION)
                  && has(Http2Frames.END_HEADERS)
                  && !promises);
      Call ended = call;
      if (ended == null || !last || !endsStream) {
        return;
      }
      if (direction == TO_SERVER) {
        ended.asked = true;
        ended.exchange.asked();
        ended.exchange.pace(ended.pace);
        return;
      }
      calls.remove(stream());
      if (ended.grpcStatus >= 0 && ended.grpcStatus < GRPC_CODES.size()) {
        ended.exchange.answered(GRPC_CODES.get(ended.grpcStatus), ended.grpcStatus != 0);
      } else {
        HttpStreams.conclude(ended.exchange, ended.status);
      }
    }

    private void gather(ByteBuffer fragment, long offset) {
      Undecodable.unless(block.size() + length <= FIRST_PIECE);
      block.write(
          fragment.array(), fragment.arrayOffset() + fragment.position(), fragment.remaining());
      if (!has(Http2Frames.END_HEADERS)) {
        return;
      }
      Http2Headers headers = table.decode(block.toByteArray());
      block.reset();
      if (call == null || promises) {
        return;
      }
      if (direction == TO_CLIENT) {
        answer(call, headers);
      } else if (!call.named) {
        name(call, headers);
      }
      if (transcript.wantsContent()) {
        call.exchange.meant(direction, textOf(headers), offset);
      }
    }

    private ByteBuffer unpadded(ByteBuffer body) {
      int padding = has(Http2Frames.PADDED) ? body.get() & 0xFF : 0;
      return length > FIRST_PIECE ? body : body.limit(body.limit() - padding);
    }

    private int type() {
      return header.get(3);
    }

    private int stream() {
      return header.getInt(5);
    }

    private boolean has(int flag) {
      return (header.get(4) & flag) != 0;
    }
  }

  private static void name(Call call, Http2Headers headers) {
    CharSequence path = headers.path();
    String type = String.valueOf(headers.get("content-type"));
    // In mid-stream the type is unknown, but a method of gRPC has a form of its own.
    call.grpc =
        path != null
            && (type.startsWith("application/grpc")
                || (headers.contains(HeaderTable.UNKNOWN)
                    && path.toString().matches("/\\w+(\\.\\w+)++/\\w+")));
    call.named = path != null;
    if (HttpStreams.isEndless(headers.get("accept"))) {
      call.pace = Exchange.Pace.MAY_WAIT;
    }
    if (path != null) {
      call.exchange.name(
          call.grpc ? Protocol.GRPC : Protocol.HTTP2,
          call.grpc
              ? path.toString().replaceFirst("/", "")
              : Objects.requireNonNullElse(headers.method(), "?") + " " + path);
    }
  }

  private static void answer(Call call, Http2Headers headers) {
    call.grpcStatus = headers.getInt("grpc-status", -1);
    int status = headers.getInt(":status", 0);
    if (call.status >= FIRST_FINAL || (status > 0 && status < FIRST_FINAL)) {
      return;
    }
    call.status = status;
    if (HttpStreams.isEndless(headers.get("content-type"))
        || (!call.named && !headers.contains("content-length"))) {
      call.pace = Exchange.Pace.MAY_WAIT;
    } else if (call.grpc) {
      call.pace = Exchange.Pace.MAY_STREAM;
    }
    if (call.asked) {
      call.exchange.pace(call.pace);
    }
  }

  /** The server's port and the time left of a deadline say nothing of the request. */
  private static String textOf(Http2Headers headers) {
    StringBuilder text = new StringBuilder();
    for (Map.Entry<CharSequence, CharSequence> field : headers) {
      String name = field.getKey().toString();
      String value = field.getValue().toString();
      if (!name.equals("grpc-timeout")) {
        text.append("\r\n")
            .append(name)
            .append(": ")
            .append(name.equals(":authority") ? value.replaceFirst(":\\d+$", "") : value);
      }
    }
    return text.append("\r\n\r\n").toString();
  }
}
