package dev.shunt.agent.jdk;

import dev.shunt.agent.system.DescriptorNumbers;
import dev.shunt.core.Kernel;
import dev.shunt.core.RealCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.os.Memory;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import sun.nio.ch.ShuntJdk;

/** A handled socket's way to the kernel, through the JDK's own calls. */
public final class JdkSocket implements RealCalls {
  private static final ShuntJdk JDK = new ShuntJdk();

  private final FileDescriptor fd;

  private JdkSocket(FileDescriptor fd) {
    this.fd = fd;
  }

  public static TcpSocket on(FileDescriptor fd, Memory memory) {
    return new TcpSocket(fd, DescriptorNumbers.of(fd), new JdkSocket(fd), memory);
  }

  @Override
  public void bind(ProtocolFamily family, InetSocketAddress address) throws IOException {
    JDK.bind(family, fd, address.getAddress(), address.getPort());
  }

  @Override
  public void listen(int backlog) throws IOException {
    JDK.listen(fd, backlog);
  }

  @Override
  public int connect(ProtocolFamily family, InetSocketAddress peer) throws IOException {
    return JDK.connect(family, fd, peer.getAddress(), peer.getPort());
  }

  @Override
  public boolean finishConnect() throws IOException {
    return JDK.pollConnectNow(fd);
  }

  @Override
  public int accept(FileDescriptor accepted, InetSocketAddress[] peer) throws IOException {
    return JDK.accept(fd, accepted, peer);
  }

  @Override
  public int read(long address, int length) throws IOException {
    return JDK.read(fd, address, length);
  }

  @Override
  public long readv(long vector, int pieces) throws IOException {
    return JDK.readv(fd, vector, pieces);
  }

  @Override
  public int write(long address, int length) throws IOException {
    return JDK.write(fd, address, length);
  }

  @Override
  public long writev(long vector, int pieces) throws IOException {
    return JDK.writev(fd, vector, pieces);
  }

  @Override
  public void shutdown(int direction) throws IOException {
    JDK.shutdown(fd, direction);
  }

  @Override
  public void close() throws IOException {
    JDK.close(fd);
  }

  @Override
  public IOException failure(Kernel.Failure cause) {
    return ShuntJdk.failure(cause.errno);
  }
}
