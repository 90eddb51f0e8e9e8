package dev.shunt.bench.work;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SocketChannel;

/** Round trips of one message at a time, in direct buffers. */
class ChannelEcho implements Conversation {
  /** Decides how an end waits. The channel returned must write all that it is given. */
  interface Waiting {
    ByteChannel wrap(SocketChannel channel) throws IOException;
  }

  private final Waiting waiting;

  ChannelEcho() {
    this(channel -> channel);
  }

  ChannelEcho(Waiting waiting) {
    this.waiting = waiting;
  }

  @Override
  public void serve(Plan plan) throws IOException {
    ByteBuffer message = ByteBuffer.allocateDirect(plan.size());
    try (ByteChannel channel = waiting.wrap(Rendezvous.accept(plan))) {
      while (fill(channel, message)) {
        channel.write(message);
      }
    }
  }

  @Override
  public Measurement measure(Plan plan) throws IOException {
    try (ByteChannel channel = waiting.wrap(Rendezvous.connect(plan))) {
      return roundTrips(channel, plan);
    }
  }

  static Measurement roundTrips(ByteChannel channel, Plan plan) throws IOException {
    int size = plan.size();
    Payload sent = new Payload(size);
    Payload expected = new Payload(size);
    ByteBuffer reply = ByteBuffer.allocateDirect(size);
    Meter meter = new Meter(plan, 1);
    do {
      channel.write(sent.next(size));
      expected.check(readReply(channel, reply));
    } while (meter.lap());
    return meter.measurement();
  }

  /** Fills the whole buffer and returns it, ready to be read. */
  static ByteBuffer readReply(ByteChannel channel, ByteBuffer reply) throws IOException {
    if (!fill(channel, reply)) {
      throw new EOFException("the server closed before it replied");
    }
    return reply;
  }

  private static boolean fill(ByteChannel channel, ByteBuffer message) throws IOException {
    message.clear();
    do {
      if (channel.read(message) < 0) {
        return false;
      }
    } while (message.hasRemaining());
    message.flip();
    return true;
  }
}
