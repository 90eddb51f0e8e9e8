package dev.shunt.bench.work;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** The client writes as fast as it can. The server checks every byte, and reports how many came. */
class OneWayStream implements Conversation {
  /** Writes are timed in batches, since a small one can be quicker than the clock. */
  private static final int BATCH_BYTES = 16 * 1024;

  @Override
  public void serve(Plan plan) throws IOException {
    Payload expected = new Payload(ChannelPipe.longestPiece(plan));
    Pipe.Sink check = expected::check;
    try (Pipe pipe = plan.transport().accept(plan)) {
      while (pipe.receiveSome(check)) {}
      pipe.send(ByteBuffer.allocateDirect(Long.BYTES).putLong(0, expected.position()));
    }
  }

  @Override
  public Measurement measure(Plan plan) throws IOException {
    int size = plan.size();
    int batch = Math.max(1, BATCH_BYTES / size);
    Payload sent = new Payload(size);
    try (Pipe pipe = connect(plan)) {
      Meter meter = new Meter(plan, batch);
      do {
        for (int i = 0; i < batch; i++) {
          pipe.send(sent.next(size));
        }
      } while (meter.lap());
      pipe.finish();
      if (!pipe.receive(Long.BYTES, count -> requireAll(sent.position(), count.getLong()))) {
        throw Caller.closedEarly();
      }
      return meter.measurement();
    }
  }

  Pipe connect(Plan plan) throws IOException {
    return plan.transport().connect(plan);
  }

  /** With {@code TCP_NODELAY} off, as a socket has it by default, so that TCP merges the writes. */
  static final class WithNagle extends OneWayStream {
    @Override
    Pipe connect(Plan plan) throws IOException {
      return new ChannelPipe(SocketChannel.open(Rendezvous.serverAddress(plan)), plan);
    }
  }

  private static void requireAll(long sent, long received) throws IOException {
    if (received != sent) {
      throw new IOException("sent " + sent + " bytes, but " + received + " arrived");
    }
  }
}
