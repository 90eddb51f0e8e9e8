package dev.shunt.analysis.protocol;

import static dev.shunt.analysis.protocol.Direction.TO_SERVER;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * HTTP/1.0 and 1.1, by Netty's decoders. Those are called without a channel, so that each message's
 * offsets are known. The content is the head and the body, however that was chunked.
 */
final class Http1 implements Decoder {
  private static final int MAX_HEAD = 128 << 10;
  private static final int SWITCHING = 101;
  private static final int FIRST_FINAL = 200;
  private static final HttpDecoderConfig LENIENT =
      new HttpDecoderConfig()
          .setMaxInitialLineLength(MAX_HEAD)
          .setMaxHeaderSize(MAX_HEAD)
          .setMaxChunkSize(MAX_HEAD)
          .setValidateHeaders(false)
          .setStrictLineParsing(false);

  private static final class Call {
    final Exchange exchange;
    HttpMethod method = HttpMethod.GET;
    boolean endless;

    Call(Exchange exchange) {
      this.exchange = exchange;
    }
  }

  private final Transcript transcript;
  private final Deque<Call> pending = new ArrayDeque<>();
  private final Requests requests = new Requests();
  private final Answers answers = new Answers();

  Http1(Transcript transcript) {
    this.transcript = transcript;
  }

  @Override
  public void next(Direction direction, ByteBuffer bytes, long offset) {
    (direction == TO_SERVER ? requests : answers).next(direction, bytes, offset);
  }

  @Override
  public void answersEnded() {
    if (answers.endsWithStream) {
      answers.end();
    }
  }

  /** One direction. Netty leaves an unfinished line unread, so that is kept for the next bytes. */
  private abstract static class Messages {
    @Nullable Call call;
    private ByteBuf unread = Unpooled.EMPTY_BUFFER;
    private boolean inHead = true;

    abstract void decode(ByteBuf bytes, List<Object> into) throws Exception;

    abstract Call begin(long offset);

    abstract void head(Call owner, HttpMessage head);

    abstract void end();

    final void next(Direction direction, ByteBuffer bytes, long offset) {
      long base = offset - unread.writerIndex();
      int counted = unread.writerIndex();
      boolean continues = unread.isReadable();
      ByteBuf input = continues ? unread.writeBytes(bytes) : Unpooled.wrappedBuffer(bytes);
      List<Object> decoded = new ArrayList<>();
      while (input.isReadable()) {
        int from = input.readerIndex();
        if (call == null && (input.getByte(from) == '\r' || input.getByte(from) == '\n')) {
          input.skipBytes(1);
          continue;
        }
        Call owner = call != null ? call : begin(base + from);
        call = owner;
        decoded.clear();
        try {
          decode(input, decoded);
        } catch (Exception damaged) {
          throw new IllegalArgumentException(damaged);
        }
        boolean stuck = decoded.isEmpty() && input.readerIndex() == from;
        int reached = stuck ? input.writerIndex() : input.readerIndex();
        owner.exchange.took(direction, Math.max(0, reached - Math.max(from, counted)));
        if (stuck) {
          break;
        }
        if (inHead) {
          owner.exchange.said(
              direction, input.nioBuffer(from, input.readerIndex() - from), base + from);
        }
        for (Object part : decoded) {
          take(direction, owner, (HttpObject) part, base + input.readerIndex());
        }
      }
      if (!input.isReadable()) {
        unread = Unpooled.EMPTY_BUFFER;
      } else if (!continues || input.readerIndex() > 0) {
        unread = Unpooled.buffer(input.readableBytes()).writeBytes(input);
      }
    }

    /**
     * Netty returns as soon as it has a piece of the body, which thus ends where it has read to.
     */
    private void take(Direction direction, Call owner, HttpObject part, long end) {
      Undecodable.unless(part.decoderResult().isSuccess());
      if (part instanceof HttpMessage head) {
        inHead = false;
        head(owner, head);
      }
      if (part instanceof HttpContent piece && piece.content().isReadable()) {
        owner.exchange.said(
            direction, piece.content().nioBuffer(), end - piece.content().readableBytes());
      }
      if (part instanceof LastHttpContent last) {
        last.trailingHeaders()
            .forEach(
                field ->
                    owner.exchange.meant(
                        direction, "\r\n" + field.getKey() + ": " + field.getValue(), end));
        inHead = true;
        end();
      }
    }
  }

  private static final class RequestParser extends HttpRequestDecoder {
    RequestParser() {
      super(LENIENT);
    }

    void parse(ByteBuf bytes, List<Object> into) throws Exception {
      decode(null, bytes, into);
    }
  }

  private static final class AnswerParser extends HttpResponseDecoder {
    boolean toHead;

    AnswerParser() {
      super(LENIENT);
    }

    void parse(ByteBuf bytes, List<Object> into) throws Exception {
      decode(null, bytes, into);
    }

    @Override
    protected boolean isContentAlwaysEmpty(HttpMessage message) {
      return toHead || super.isContentAlwaysEmpty(message);
    }
  }

  private final class Requests extends Messages {
    private final RequestParser parser = new RequestParser();

    @Override
    void decode(ByteBuf bytes, List<Object> into) throws Exception {
      parser.parse(bytes, into);
    }

    @Override
    Call begin(long offset) {
      Call begun = new Call(transcript.ask(offset));
      begun.exchange.name(Protocol.HTTP, "a part of a request");
      pending.add(begun);
      return begun;
    }

    @Override
    void head(Call owner, HttpMessage head) {
      HttpRequest request = (HttpRequest) head;
      owner.method = request.method();
      owner.endless = HttpStreams.isEndless(head.headers().get(HttpHeaderNames.ACCEPT));
      owner.exchange.name(Protocol.HTTP, request.method() + " " + request.uri());
      if (owner.endless || HttpUtil.isTransferEncodingChunked(head)) {
        owner.exchange.pace(Exchange.Pace.MAY_WAIT);
      }
    }

    @Override
    void end() {
      Call whole = Objects.requireNonNull(call);
      call = null;
      whole.exchange.asked();
      if (!whole.endless) {
        whole.exchange.pace(Exchange.Pace.PROMPT);
      }
    }
  }

  private final class Answers extends Messages {
    private final AnswerParser parser = new AnswerParser();
    private int status;
    boolean endsWithStream;

    @Override
    void decode(ByteBuf bytes, List<Object> into) throws Exception {
      HttpMethod method = Objects.requireNonNull(call).method;
      parser.toHead = method.equals(HttpMethod.HEAD) || method.equals(HttpMethod.CONNECT);
      parser.parse(bytes, into);
    }

    @Override
    Call begin(long offset) {
      return pending.isEmpty() ? new Call(transcript.announce("answer")) : pending.element();
    }

    @Override
    void head(Call owner, HttpMessage head) {
      status = ((HttpResponse) head).status().code();
      endsWithStream =
          !HttpUtil.isContentLengthSet(head) && !HttpUtil.isTransferEncodingChunked(head);
      if (HttpStreams.isEndless(head.headers().get(HttpHeaderNames.CONTENT_TYPE))) {
        owner.endless = true;
        owner.exchange.pace(Exchange.Pace.MAY_WAIT);
      }
    }

    @Override
    void end() {
      Call whole = Objects.requireNonNull(call);
      call = null;
      endsWithStream = false;
      if (status >= FIRST_FINAL || status == SWITCHING) {
        pending.remove(whole);
        HttpStreams.conclude(whole.exchange, status);
        Undecodable.unless(status != SWITCHING && !whole.method.equals(HttpMethod.CONNECT));
      }
    }
  }
}
