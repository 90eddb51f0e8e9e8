package dev.shunt.agent.jdk;

import dev.shunt.agent.system.DescriptorNumbers;
import dev.shunt.core.SocketTable;
import dev.shunt.core.TcpSocket;
import java.io.FileDescriptor;
import org.jspecify.annotations.Nullable;

/** Finds the handled socket behind a descriptor. */
final class Descriptors {

  private final SocketTable sockets;

  Descriptors(SocketTable sockets) {
    this.sockets = sockets;
  }

  /** A closed descriptor keeps its number, so identity decides. */
  @Nullable TcpSocket find(FileDescriptor fd) {
    TcpSocket socket = sockets.get(DescriptorNumbers.of(fd));
    return socket != null && (socket.descriptor == fd || socket.isAdopted()) ? socket : null;
  }
}
