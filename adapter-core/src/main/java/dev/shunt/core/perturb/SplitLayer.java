package dev.shunt.core.perturb;

import dev.shunt.core.Buffers;
import dev.shunt.core.FileSource;
import dev.shunt.core.Host;
import dev.shunt.core.Layer;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.support.Attachment;
import java.io.IOException;
import java.net.ProtocolFamily;
import java.net.SocketOption;

/** Runs every gather and scatter as a sequence of single calls. */
public final class SplitLayer extends Layer {
  private static final Attachment<Splitter> SPLITTER = new Attachment<>();

  private final Host host;

  public SplitLayer(SocketCalls next, Host host) {
    super(next);
    this.host = host;
  }

  @Override
  public void opened(TcpSocket socket) {
    SPLITTER.attach(socket, new Splitter(next, host, socket));
    next.opened(socket);
  }

  @Override
  public long read(TcpSocket socket, Buffers into, long offset, long length) throws IOException {
    return SPLITTER.of(socket).read(into, offset, length);
  }

  @Override
  public long write(TcpSocket socket, Buffers from, long offset, long length) throws IOException {
    return SPLITTER.of(socket).write(from, offset, length, 0);
  }

  @Override
  public long transfer(TcpSocket socket, FileSource file, long position, long length)
      throws IOException {
    return SPLITTER.of(socket).transfer(file, position, length);
  }

  @Override
  public void setOption(
      TcpSocket socket, ProtocolFamily family, SocketOption<?> option, Object value)
      throws IOException {
    SPLITTER.of(socket).nagle.setOption(family, option, value);
  }

  @Override
  public Object getOption(TcpSocket socket, ProtocolFamily family, SocketOption<?> option)
      throws IOException {
    return SPLITTER.of(socket).nagle.getOption(family, option);
  }
}
