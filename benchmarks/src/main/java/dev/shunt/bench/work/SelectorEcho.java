package dev.shunt.bench.work;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;

/**
 * Round trips in which both ends wait in a selector. It also holds the plan's count of idle
 * connections, which were used before the busy one was made.
 */
class SelectorEcho implements Conversation {
  /** Uses each idle connection often enough for {@code pair=always} to pair it. */
  static final class Paired extends SelectorEcho {
    @Override
    int tripsBeforeIdling() {
      return 4;
    }
  }

  int tripsBeforeIdling() {
    return 1;
  }

  @Override
  public void serve(Plan plan) throws IOException {
    ByteBuffer received = ByteBuffer.allocateDirect(plan.size());
    List<Pipe> idle = new ArrayList<>();
    try (ServerSocketChannel listener = Rendezvous.listen(plan);
        Selector selector = Selector.open()) {
      while (idle.size() < plan.count()) {
        Pipe pipe = new SelectingPipe(Rendezvous.accept(listener), selector, received);
        idle.add(pipe);
        for (int trip = 0; trip < tripsBeforeIdling(); trip++) {
          pipe.receive(plan.size(), pipe::send);
        }
      }
      try (Pipe busy = new SelectingPipe(Rendezvous.accept(listener), selector, received)) {
        Echo.echo(busy, plan.size());
        closeAll(idle);
      }
    }
  }

  @Override
  public Measurement measure(Plan plan) throws IOException {
    ByteBuffer received = ByteBuffer.allocateDirect(plan.size());
    List<Pipe> idle = new ArrayList<>();
    Caller caller = new Caller(plan.size());
    InetSocketAddress server = Rendezvous.serverAddress(plan);
    try (Selector selector = Selector.open()) {
      while (idle.size() < plan.count()) {
        Pipe pipe = new SelectingPipe(Rendezvous.connect(server), selector, received);
        idle.add(pipe);
        for (int trip = 0; trip < tripsBeforeIdling(); trip++) {
          caller.roundTrip(pipe);
        }
      }
      try (Pipe busy = new SelectingPipe(Rendezvous.connect(server), selector, received)) {
        Measurement measurement = Echo.roundTrips(busy, plan);
        busy.finish();
        Caller.awaitClose(busy);
        closeAll(idle);
        return measurement;
      }
    }
  }

  private static void closeAll(List<Pipe> pipes) throws IOException {
    for (Pipe pipe : pipes) {
      pipe.close();
    }
  }
}
