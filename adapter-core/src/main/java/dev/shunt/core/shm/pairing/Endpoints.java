package dev.shunt.core.shm.pairing;

import dev.shunt.core.TcpSocket;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.HexFormat;

/** What both ends of a connection can work out alike from its two endpoints. */
final class Endpoints {
  private Endpoints() {}

  static boolean areOnOneHost(TcpSocket socket) {
    InetAddress peer = socket.peer().getAddress();
    try {
      return isClearlyLocal(socket)
          || (peer != null && NetworkInterface.getByInetAddress(peer) != null);
    } catch (SocketException cannotTell) {
      return false;
    }
  }

  /** Misses only a connection between two different addresses of this host. */
  static boolean isClearlyLocal(TcpSocket socket) {
    InetAddress peer = socket.peer().getAddress();
    return peer != null && (peer.isLoopbackAddress() || peer.equals(socket.local().getAddress()));
  }

  /**
   * A link-local address names nothing without its interface, which the two ends see differently.
   */
  static boolean needScope(TcpSocket socket) {
    return needsScope(socket.local()) || needsScope(socket.peer());
  }

  private static boolean needsScope(InetSocketAddress endpoint) {
    return endpoint.getAddress() instanceof Inet6Address address && address.isLinkLocalAddress();
  }

  static boolean isLowEnd(TcpSocket socket) {
    return name(socket.local()).compareTo(name(socket.peer())) < 0;
  }

  /** The JDK gives an IPv4-mapped address as IPv4, so ends of different families agree too. */
  static String name(TcpSocket socket) {
    String local = name(socket.local());
    String peer = name(socket.peer());
    return isLowEnd(socket) ? local + "-" + peer : peer + "-" + local;
  }

  private static String name(InetSocketAddress endpoint) {
    return HexFormat.of().formatHex(endpoint.getAddress().getAddress()) + "." + endpoint.getPort();
  }
}
