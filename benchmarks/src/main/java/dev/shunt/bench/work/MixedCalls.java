package dev.shunt.bench.work;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** Round trips that use each form of read and write in turn. An operation is one of those calls. */
final class MixedCalls extends Echo {
  private static final int CALLS_PER_LAP = 6;

  @Override
  public Measurement measure(Plan plan) throws IOException {
    int size = plan.size();
    Payload sent = new Payload(size);
    Payload expected = new Payload(size);
    ByteBuffer direct = ByteBuffer.allocateDirect(size);
    ByteBuffer heap = ByteBuffer.allocate(size);
    ByteBuffer[] pieces = {
      ByteBuffer.allocate(size / 2), ByteBuffer.allocateDirect(size - size / 2)
    };
    try (SocketChannel channel = Rendezvous.connect(plan)) {
      Meter meter = new Meter(plan, CALLS_PER_LAP);
      do {
        channel.write(sent.next(size));
        expected.check(readReply(channel, direct));

        channel.write(heap.clear().put(sent.next(size)).flip());
        expected.check(readReply(channel, heap));

        for (ByteBuffer piece : pieces) {
          piece.clear().put(sent.next(piece.capacity())).flip();
        }
        channel.write(pieces);
        scatter(channel, pieces);
        for (ByteBuffer piece : pieces) {
          expected.check(piece.flip());
        }
      } while (meter.lap());
      return meter.measurement();
    }
  }

  private static ByteBuffer readReply(SocketChannel channel, ByteBuffer reply) throws IOException {
    reply.clear();
    while (reply.hasRemaining()) {
      if (channel.read(reply) < 0) {
        throw Caller.closedEarly();
      }
    }
    return reply.flip();
  }

  private static void scatter(SocketChannel channel, ByteBuffer[] pieces) throws IOException {
    for (ByteBuffer piece : pieces) {
      piece.clear();
    }
    while (pieces[pieces.length - 1].hasRemaining()) {
      if (channel.read(pieces) < 0) {
        throw Caller.closedEarly();
      }
    }
  }
}
