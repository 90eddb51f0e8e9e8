package dev.shunt.core;

/** The handled sockets. */
public final class SocketTable extends NumberTable<TcpSocket> {
  public void add(TcpSocket socket) {
    put(socket.number, socket);
  }

  public void remove(TcpSocket socket) {
    remove(socket.number, socket);
  }
}
