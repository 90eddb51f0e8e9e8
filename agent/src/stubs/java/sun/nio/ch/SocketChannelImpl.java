package sun.nio.ch;

import java.io.IOException;
import java.nio.channels.SocketChannel;

abstract class SocketChannelImpl extends SocketChannel implements SelChImpl {
  SocketChannelImpl() {
    super(null);
  }

  @Override
  protected native void implConfigureBlocking(boolean blocking) throws IOException;
}
