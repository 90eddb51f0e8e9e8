package dev.shunt.core;

import java.io.FileDescriptor;
import java.io.IOException;

/** The kernel's calls for putting a Unix socket in a TCP socket's place. */
public interface UnixSockets {
  /** Never waits: a server whose queue is full has refused. */
  FileDescriptor connect(String path) throws IOException;

  /**
   * Puts the Unix socket under the TCP socket's descriptor, in its mode and in its selectors.
   *
   * @return the TCP socket itself, under a new descriptor that is not handled
   */
  TcpSocket replace(TcpSocket socket, FileDescriptor unix) throws IOException;

  void close(FileDescriptor unix) throws IOException;
}
