package dev.shunt.bench.work;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;

/** An operation is a connect, one round trip and a close. A connection with no request ends it. */
final class ShortConnections implements Conversation {
  @Override
  public void serve(Plan plan) throws IOException {
    ByteBuffer received = ByteBuffer.allocateDirect(plan.size());
    try (ServerSocketChannel listener = Rendezvous.listen(plan)) {
      boolean more;
      do {
        try (Pipe pipe = new ChannelPipe(Rendezvous.accept(listener), received)) {
          more = pipe.receive(plan.size(), pipe::send);
        }
      } while (more);
    }
  }

  @Override
  public Measurement measure(Plan plan) throws IOException {
    ByteBuffer received = ByteBuffer.allocateDirect(plan.size());
    InetSocketAddress server = Rendezvous.serverAddress(plan);
    Caller caller = new Caller(plan.size());
    Meter meter = new Meter(plan, 1);
    do {
      try (Pipe pipe = new ChannelPipe(Rendezvous.connect(server), received)) {
        caller.roundTrip(pipe);
        Caller.awaitClose(pipe);
      }
    } while (meter.lap());
    Rendezvous.connect(server).close();
    return meter.measurement();
  }
}
