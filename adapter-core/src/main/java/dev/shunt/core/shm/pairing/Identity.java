package dev.shunt.core.shm.pairing;

import dev.shunt.core.Host;
import dev.shunt.core.TcpSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * What the two ends of a connection know it by, its endpoints and its {@linkplain Stamps stamp},
 * and whether this end may pair at all. Its pairing's monitor guards it.
 */
final class Identity {
  private final Host host;
  private final MeetingPlace place;
  private final TcpSocket socket;

  private int stamp = Stamps.NONE;
  private boolean counted;

  Identity(Host host, MeetingPlace place, TcpSocket socket) {
    this.host = host;
    this.place = place;
    this.socket = socket;
  }

  /** Comes before the connect. */
  void dialling() {
    if (stamp == Stamps.NONE && place.addresses.contains(socket.peer().getAddress())) {
      stamp = place.stamps.stamp(socket);
    }
  }

  void connected() {
    if (stamp != Stamps.NONE && !counted) {
      place.stamps.count(socket, stamp, 1);
      counted = true;
    }
  }

  void closed() {
    if (counted) {
      counted = false;
      place.stamps.count(socket, stamp, -1);
    }
  }

  int stamp() {
    if (stamp == Stamps.NONE && socket.isAccepted()) {
      stamp = place.stamps.read(socket);
    }
    return stamp;
  }

  /**
   * The stamp as an offer shows it: negative at the accepting end, so the peer's is its opposite.
   */
  int signedStamp() {
    return socket.isAccepted() ? -stamp() : stamp();
  }

  /** The JDK gives an IPv4-mapped address as IPv4, so ends of different families agree too. */
  String name() {
    String local = name(socket.local());
    String peer = name(socket.peer());
    return local.compareTo(peer) < 0 ? local + "-" + peer : peer + "-" + local;
  }

  /** Misses only a connection that another of this host's addresses has made to this socket. */
  boolean isClearlyLocal() {
    InetAddress peer = socket.peer().getAddress();
    return stamp != Stamps.NONE
        || (peer != null && (peer.isLoopbackAddress() || peer.equals(socket.local().getAddress())));
  }

  /** Why it may not pair, as far as the socket alone shows. */
  @Nullable TcpReason plainObstacle() {
    if (socket.displaced != null) {
      return TcpReason.REDIRECTED;
    }
    if (socket.isAsynchronous()) {
      return TcpReason.ASYNCHRONOUS;
    }
    if (socket.isSpliced()) {
      return TcpReason.SPLICED;
    }
    if (socket.isExposed()) {
      return TcpReason.DESCRIPTOR_TAKEN;
    }
    InetAddress peer = socket.peer().getAddress();
    return isClearlyLocal() || (peer != null && place.addresses.contains(peer))
        ? null
        : TcpReason.REMOTE_PEER;
  }

  /** Null if it may pair. */
  @Nullable TcpReason obstacle() {
    TcpReason plain = plainObstacle();
    if (plain != null) {
      return plain;
    }
    if (!host.supportsRing()) {
      return TcpReason.UNSUPPORTED_JVM;
    }
    if (socket.mayHaveMissedCalls()) {
      return TcpReason.HEAP_FULL;
    }
    return stamp() == Stamps.NONE || (counted && place.stamps.hasTwin(socket, stamp))
        ? TcpReason.AMBIGUOUS_ADDRESS
        : null;
  }

  private static String name(InetSocketAddress endpoint) {
    return HexFormat.of().formatHex(endpoint.getAddress().getAddress()) + "." + endpoint.getPort();
  }
}
