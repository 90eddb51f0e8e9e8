package dev.shunt.core.request;

import dev.shunt.core.Buffers;
import dev.shunt.core.TcpSocket;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Follows one dialled connection. It sees output as the application offers it, and input as it
 * leaves the kernel, so in both cases before a fault can act. With TLS it sees the plaintext.
 */
public final class Follower {
  private static final int CHUNK = 64 << 10;

  private final RequestParser.Factory parsers;
  private final SentRequests log;
  private final TcpSocket socket;
  private final boolean midStream;

  /** Those that are whole, but not yet taken by the socket. */
  private final Deque<LiveRequest> unsent = new ArrayDeque<>();

  private RequestParser parser;
  private boolean encrypted;
  private long written;

  /** A write that fell short offers the same bytes again. */
  private long offered;

  public Follower(
      RequestParser.Factory parsers, SentRequests log, TcpSocket socket, boolean midStream) {
    this.parsers = parsers;
    this.log = log;
    this.socket = socket;
    this.midStream = midStream;
    this.parser = parsers.open(midStream);
  }

  /** Comes before a write, and returns the requests that its new bytes belong to. */
  public synchronized List<LiveRequest> offer(Buffers from, long offset, long length) {
    List<LiveRequest> touched = new ArrayList<>();
    while (!encrypted && offered - written < length) {
      byte[] chunk = new byte[(int) Math.min(CHUNK, length - (offered - written))];
      from.copyOut(offset + offered - written, chunk, chunk.length);
      touched.addAll(parse(chunk));
    }
    return touched;
  }

  /** Comes after a file's bytes were sent. They can only be a body, so zeros stand for them. */
  public synchronized List<LiveRequest> sentFile(long count) {
    List<LiveRequest> touched = new ArrayList<>();
    while (!encrypted && offered - written < count) {
      touched.addAll(parse(new byte[(int) Math.min(CHUNK, count - (offered - written))]));
    }
    wrote(count);
    return touched;
  }

  /** The same as {@link #offer} for bytes that TLS is about to send. */
  public synchronized List<LiveRequest> offerPlaintext(byte[] bytes) {
    enterTls();
    return parse(bytes);
  }

  /** Takes a write's result. */
  public synchronized void wrote(long count) {
    written += Math.max(0, count);
    logSent();
  }

  public synchronized void received(Buffers bytes, long offset, long count) {
    for (long done = 0; !encrypted && done < count; done += CHUNK) {
      byte[] chunk = new byte[(int) Math.min(CHUNK, count - done)];
      bytes.copyOut(offset + done, chunk, chunk.length);
      parser.answered(chunk);
    }
    // The answer can be read before the write of its request has returned.
    logSent();
  }

  public synchronized void receivedPlaintext(byte[] bytes) {
    enterTls();
    parser.answered(bytes);
    logSent();
  }

  private List<LiveRequest> parse(byte[] bytes) {
    List<LiveRequest> touched = parser.asked(bytes);
    for (LiveRequest request : touched) {
      if (request.isWhole) {
        request.end = encrypted ? written + 1 : Math.max(offered + 1, request.end);
        unsent.add(request);
      }
    }
    offered += bytes.length;
    return touched;
  }

  private void enterTls() {
    if (!encrypted) {
      encrypted = true;
      parser = parsers.open(midStream);
    }
  }

  private void logSent() {
    while (!unsent.isEmpty() && (unsent.element().end <= written || unsent.element().isAnswered)) {
      log.add(socket.peer(), unsent.remove());
    }
  }
}
