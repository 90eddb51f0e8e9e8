package dev.shunt.core.redirect;

import dev.shunt.core.TcpSocket;
import java.io.FileDescriptor;
import java.io.IOException;

/** The kernel's calls for putting a Unix socket in a TCP socket's place. */
public interface UnixSockets {
  /** Never waits: a server whose queue is full has refused. */
  FileDescriptor connect(String path) throws IOException;

  /**
   * Puts another socket under this one's descriptor, in its mode and in its selectors.
   *
   * @return the socket that was there, under a new descriptor that is not handled
   */
  TcpSocket replace(TcpSocket socket, FileDescriptor other) throws IOException;

  void close(FileDescriptor unix) throws IOException;
}
