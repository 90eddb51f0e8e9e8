package dev.shunt.core;

import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;

/**
 * The system calls that one socket's front end would have made without the agent, so that each
 * result and each error is the real one. Results are those of {@link SocketCalls}.
 */
public interface RealCalls {
  void bind(ProtocolFamily family, InetSocketAddress address) throws IOException;

  void listen(int backlog) throws IOException;

  int connect(ProtocolFamily family, InetSocketAddress peer) throws IOException;

  boolean finishConnect() throws IOException;

  int accept(FileDescriptor accepted, InetSocketAddress[] peer) throws IOException;

  int read(long address, int length) throws IOException;

  long readv(long vector, int pieces) throws IOException;

  int write(long address, int length) throws IOException;

  long writev(long vector, int pieces) throws IOException;

  void shutdown(int direction) throws IOException;

  void close() throws IOException;

  /** What it would throw for this error. */
  IOException failure(Kernel.Failure cause) throws IOException;
}
