package dev.shunt.core.fake;

import dev.shunt.core.Buffers;
import dev.shunt.core.Kernel;
import dev.shunt.core.RealCalls;
import dev.shunt.core.TcpSocket;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;

/** A socket whose reads and writes go to a {@link FakeKernel}. Its other calls fail. */
final class FakeSocket implements RealCalls {
  final TcpSocket tcp;
  private final FakeKernel kernel;
  private final Buffers input;
  private final Buffers output;

  FakeSocket(FakeKernel kernel, int number, FakeMemory memory) {
    this.tcp = new TcpSocket(new FileDescriptor(), number, this, memory);
    this.kernel = kernel;
    this.input = new Buffers(memory);
    this.output = new Buffers(memory);
  }

  @Override
  public int read(long address, int length) throws IOException {
    return (int) kernel.read(tcp, input.wrap(address, length), 0, length);
  }

  @Override
  public long readv(long vector, int pieces) throws IOException {
    return kernel.read(tcp, input.wrapVector(vector, pieces), 0, input.length());
  }

  @Override
  public int write(long address, int length) throws IOException {
    return (int) kernel.write(tcp, output.wrap(address, length), 0, length);
  }

  @Override
  public long writev(long vector, int pieces) throws IOException {
    return kernel.write(tcp, output.wrapVector(vector, pieces), 0, output.length());
  }

  @Override
  public void bind(ProtocolFamily family, InetSocketAddress address) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void listen(int backlog) {
    throw new UnsupportedOperationException();
  }

  @Override
  public int connect(ProtocolFamily family, InetSocketAddress peer) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean finishConnect() {
    throw new UnsupportedOperationException();
  }

  @Override
  public int accept(FileDescriptor accepted, InetSocketAddress[] peer) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void shutdown(int direction) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {
    throw new UnsupportedOperationException();
  }

  @Override
  public IOException failure(Kernel.Failure cause) {
    throw new UnsupportedOperationException();
  }
}
