package dev.shunt.core;

import dev.shunt.core.support.NumberTable;

/** The handled sockets. */
public final class SocketTable extends NumberTable<TcpSocket> {
  public void add(TcpSocket socket) {
    put(socket.number, socket);
  }

  public void remove(TcpSocket socket) {
    remove(socket.number, socket);
  }
}
