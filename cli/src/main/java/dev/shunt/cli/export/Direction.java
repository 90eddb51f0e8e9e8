package dev.shunt.cli.export;

import dev.shunt.analysis.model.TracedSocket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One direction of a connection, as TCP segments. Both ends may have recorded a byte, and the first
 * to tell of it sends it: a read can return before its write does, and must precede the answer.
 */
final class Direction {
  /** Wireshark slows down over long runs of unacknowledged segments. */
  private static final int SEGMENTS_PER_ACK = 16;

  private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  private final Segments segments;
  private final InetSocketAddress from;
  private final InetSocketAddress to;
  private final @Nullable TracedSocket sender;

  /** Null also if its offsets do not count from the same byte as the sender's. */
  private final @Nullable TracedSocket receiver;

  private final long totalBytes;
  private final long storedBytes;

  private Direction reverse = this;
  private int sequence;
  private int unacknowledged;
  private long sentBytes;
  private long knownBytes;
  private boolean finDue;
  private boolean finSent;
  private boolean resetDue;
  private boolean resetSent;
  private boolean abandoned;
  private String endComment = "";

  Direction(
      Segments segments,
      InetSocketAddress from,
      InetSocketAddress to,
      @Nullable TracedSocket sender,
      @Nullable TracedSocket receiver) {
    this.segments = segments;
    this.from = from;
    this.to = to;
    this.sender = sender;
    this.receiver = sender == null || sender.sharesOffsetsWithOtherEnd() ? receiver : null;
    long written = sender == null ? 0 : sender.sent().bytes();
    long read = this.receiver == null ? 0 : this.receiver.received().bytes();
    totalBytes = Math.max(written, read);
    storedBytes = Math.max(stored(sender, written), stored(this.receiver, read));
  }

  /** Joins this, the client's direction, to the server's. */
  void handshake(Direction back, int initialSequence, String comment) throws IOException {
    reverse = back;
    back.reverse = this;
    sequence = initialSequence;
    back.sequence = ~initialSequence;
    control(Segments.SYN, comment);
    back.control(Segments.SYN | Segments.ACK, "");
    control(Segments.ACK, "");
  }

  Direction reverse() {
    return reverse;
  }

  boolean listensTo(TracedSocket socket) {
    return socket == sender || socket == receiver;
  }

  boolean hasBytesToCome() {
    return sentBytes < totalBytes;
  }

  boolean hasUnreadBytes() {
    return receiver != null && knownBytes > receiver.received().bytes();
  }

  /** Sends what is new among these bytes. */
  void stored(long offset, byte[] bytes, String comment) throws IOException {
    skipTo(offset, comment);
    for (long end = offset + bytes.length; sentBytes < end; ) {
      int length = (int) Math.min(end - sentBytes, Segments.MAX_PAYLOAD);
      data(ByteBuffer.wrap(bytes, (int) (sentBytes - offset), length), length, comment);
    }
  }

  /** A call has moved the stream up to here. Bytes that the other end stored wait for it. */
  void reached(long offset, String comment) throws IOException {
    knownBytes = Math.max(knownBytes, offset);
    if (sentBytes >= storedBytes) {
      skipTo(knownBytes, comment);
    }
    sendEndings();
  }

  void finish(String comment) throws IOException {
    if (!finDue && !resetDue && !reverse.resetDue) {
      finDue = true;
      endComment = comment;
      sendEndings();
    }
  }

  void reset(String comment) throws IOException {
    if (!resetDue && !reverse.resetDue) {
      resetDue = true;
      endComment = comment;
      sendEndings();
    }
  }

  /** Another connection has taken these endpoints, and a late ending would be taken for its. */
  void abandon() {
    abandoned = true;
    reverse.abandoned = true;
  }

  private void sendEndings() throws IOException {
    if (abandoned || hasBytesToCome()) {
      return;
    }
    if (finDue && !finSent) {
      finSent = true;
      control(Segments.FIN | Segments.ACK, endComment);
      reverse.control(Segments.ACK, "");
    }
    if (resetDue && !resetSent) {
      resetSent = true;
      control(Segments.RST | Segments.ACK, endComment);
    }
  }

  private void skipTo(long offset, String comment) throws IOException {
    while (sentBytes < offset) {
      int length = (int) Math.min(offset - sentBytes, Segments.MAX_PAYLOAD);
      data(NOTHING, length, comment + "; payload not stored");
    }
  }

  private void data(ByteBuffer captured, int length, String comment) throws IOException {
    send(Segments.PSH | Segments.ACK, captured, length, comment);
    sequence += length;
    sentBytes += length;
    if (++unacknowledged == SEGMENTS_PER_ACK) {
      reverse.control(Segments.ACK, "");
    }
  }

  private void control(int flags, String comment) throws IOException {
    send(flags, NOTHING, 0, comment);
    sequence += (flags & (Segments.SYN | Segments.FIN)) != 0 ? 1 : 0;
  }

  private void send(int flags, ByteBuffer captured, int length, String comment) throws IOException {
    int ack = (flags & Segments.ACK) != 0 ? reverse.sequence : 0;
    segments.write(new Segments.Header(from, to, sequence, ack, flags), captured, length, comment);
    reverse.unacknowledged = 0;
  }

  private static long stored(@Nullable TracedSocket socket, long bytes) {
    return socket == null ? 0 : Math.min(bytes, socket.process().payloadLimit());
  }
}
