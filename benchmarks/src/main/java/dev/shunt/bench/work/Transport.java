package dev.shunt.bench.work;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** What the program itself talks over. With the adapter that is still TCP. */
public enum Transport {
  TCP,
  /** Non-blocking TCP, read again and again without waiting. */
  BUSY_TCP,
  UDS,
  AERON,
  FLAG,
  /** Only a program that is no JVM has it. */
  OWN_SHM;

  /** Whether it maps files in the plan's directory, which should then be on a tmpfs. */
  public boolean isInSharedMemory() {
    return this == AERON || this == FLAG;
  }

  Pipe accept(Plan plan) throws IOException {
    return switch (this) {
      case TCP -> new ChannelPipe(Rendezvous.accept(plan), plan);
      case BUSY_TCP -> polled(Rendezvous.accept(plan), plan);
      case UDS -> {
        try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
          listener.bind(socketFile(plan));
          Rendezvous.announce(plan, 0);
          yield new ChannelPipe(listener.accept(), plan);
        }
      }
      case AERON -> AeronPipe.accept(plan);
      case FLAG -> FlagPipe.accept(plan);
      case OWN_SHM -> throw new IOException("no JVM has " + this);
    };
  }

  Pipe connect(Plan plan) throws IOException {
    return switch (this) {
      case TCP -> new ChannelPipe(Rendezvous.connect(plan), plan);
      case BUSY_TCP -> polled(Rendezvous.connect(plan), plan);
      case UDS -> new ChannelPipe(SocketChannel.open(socketFile(plan)), plan);
      case AERON -> AeronPipe.connect(plan);
      case FLAG -> FlagPipe.connect(plan);
      case OWN_SHM -> throw new IOException("no JVM has " + this);
    };
  }

  private static Pipe polled(SocketChannel channel, Plan plan) throws IOException {
    channel.configureBlocking(false);
    return new ChannelPipe(channel, plan);
  }

  private static UnixDomainSocketAddress socketFile(Plan plan) {
    return UnixDomainSocketAddress.of(plan.directory().resolve("socket"));
  }
}
