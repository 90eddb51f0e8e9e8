package dev.shunt.bench.work;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;

/** Waits in a selector before every read, and after a short write, as an event loop does. */
final class SelectingPipe extends ChannelPipe {
  private final Selector selector;
  private final SelectionKey key;

  /** The selector's other keys must stay idle while this one is used. */
  SelectingPipe(SocketChannel channel, Selector selector, ByteBuffer received) throws IOException {
    super(channel, received);
    this.selector = selector;
    key = channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
  }

  @Override
  int read(ByteBuffer target) throws IOException {
    return select() == 0 ? 0 : channel.read(target);
  }

  @Override
  void awaitRoom() throws IOException {
    key.interestOps(SelectionKey.OP_WRITE);
    select();
    key.interestOps(SelectionKey.OP_READ);
  }

  /** This form of select keeps no selected-key set, whose entries would be allocated. */
  private int select() throws IOException {
    return selector.select(ready -> {});
  }
}
