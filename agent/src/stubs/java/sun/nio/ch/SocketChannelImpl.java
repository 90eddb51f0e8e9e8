package sun.nio.ch;

import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.channels.SocketChannel;

abstract class SocketChannelImpl extends SocketChannel {
  SocketChannelImpl() {
    super(null);
  }

  public native FileDescriptor getFD();

  @Override
  protected native void implConfigureBlocking(boolean blocking) throws IOException;
}
