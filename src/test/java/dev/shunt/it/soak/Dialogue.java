package dev.shunt.it.soak;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.SplittableRandom;

/**
 * One end of a connection that trades messages and checks every byte. The caller opens with a key,
 * from which both ends compute each message's size and content.
 */
final class Dialogue {
  /** A prime, so that bytes left from an earlier lap of a ring never match. */
  private static final int PERIOD = 100_003;

  private static final int MAX_CALL = 128 << 10;
  private static final int GREETING = Long.BYTES + Integer.BYTES;
  private static final ByteBuffer TEXT = text();

  final SocketChannel channel;

  private final boolean caller;
  private final ByteBuffer greeting = ByteBuffer.allocate(GREETING);
  private SplittableRandom sizes;
  private int maxSize;
  private ByteBuffer inbox;
  private long origin;
  private long sent;
  private long received;
  private boolean writing;
  private int messageLeft;
  private long messagesLeft;

  private Dialogue(SocketChannel channel, boolean caller) {
    this.channel = channel;
    this.caller = caller;
    this.writing = caller;
  }

  static Dialogue calling(SocketChannel channel, long key, int maxSize) {
    Dialogue dialogue = new Dialogue(channel, true);
    dialogue.greeting.putLong(key).putInt(maxSize).flip();
    return dialogue;
  }

  /** Answers until the connection ends. */
  static Dialogue answering(SocketChannel channel) {
    Dialogue dialogue = new Dialogue(channel, false);
    dialogue.messagesLeft = Long.MAX_VALUE;
    return dialogue;
  }

  Dialogue plan(long rounds) {
    messagesLeft = 2 * rounds;
    return this;
  }

  boolean isDone() {
    return messagesLeft == 0;
  }

  boolean isWriting() {
    return writing;
  }

  /** Makes one read or write, and returns whether it moved a byte. */
  boolean step() throws IOException {
    if (greeting.hasRemaining()) {
      int count = caller ? channel.write(greeting) : read(greeting);
      if (!greeting.hasRemaining()) {
        begin(greeting.getLong(0), greeting.getInt(Long.BYTES));
      }
      return count > 0;
    }
    int count = writing ? send() : receive();
    messageLeft -= count;
    if (messageLeft == 0) {
      messagesLeft--;
      writing = !writing;
      messageLeft = nextSize();
    }
    return count > 0;
  }

  private void begin(long key, int maxSize) {
    this.maxSize = maxSize;
    sizes = new SplittableRandom(key);
    origin = sizes.nextInt(PERIOD);
    inbox = ByteBuffer.allocate(Math.min(maxSize + 1, MAX_CALL));
    messageLeft = nextSize();
  }

  /** Every order of magnitude is as likely as any other. */
  private int nextSize() {
    return (int) Math.pow(maxSize, sizes.nextDouble());
  }

  private int send() throws IOException {
    int count = channel.write(textAt(caller, sent, Math.min(messageLeft, MAX_CALL)));
    sent += count;
    return count;
  }

  private int receive() throws IOException {
    int count = read(inbox.clear());
    if (count > messageLeft) {
      throw new AssertionError(channel + " read " + (count - messageLeft) + " bytes never sent");
    }
    int mismatch = inbox.flip().mismatch(textAt(!caller, received, count));
    if (mismatch >= 0) {
      throw new AssertionError(channel + " read a wrong byte at " + (received + mismatch));
    }
    received += count;
    return count;
  }

  private int read(ByteBuffer into) throws IOException {
    int count = channel.read(into);
    if (count < 0) {
      throw new EOFException();
    }
    return count;
  }

  long bytes() {
    return sent + received;
  }

  private ByteBuffer textAt(boolean callers, long position, int length) {
    return TEXT.slice((int) ((origin + position + (callers ? 0 : PERIOD / 2)) % PERIOD), length);
  }

  private static ByteBuffer text() {
    byte[] period = new byte[PERIOD];
    new SplittableRandom(PERIOD).nextBytes(period);
    ByteBuffer text = ByteBuffer.allocateDirect(PERIOD + MAX_CALL);
    while (text.hasRemaining()) {
      text.put(period, 0, Math.min(PERIOD, text.remaining()));
    }
    return text.clear();
  }
}
