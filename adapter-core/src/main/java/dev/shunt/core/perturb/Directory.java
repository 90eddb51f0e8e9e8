package dev.shunt.core.perturb;

import dev.shunt.core.Host;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.Nodes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the sockets of this JVM that belong together. Any thread may call. */
final class Directory {
  private static final int MAX_DEPARTED = 256;

  private final Host host;

  /** A client may have closed by the time that its server accepts. */
  private final Deque<TcpSocket> departed = new ArrayDeque<>();

  Directory(Host host) {
    this.host = host;
  }

  void closing(TcpSocket socket) {
    if (socket.isEstablished() && !socket.isAccepted()) {
      synchronized (departed) {
        departed.addFirst(socket);
        if (departed.size() > MAX_DEPARTED) {
          departed.removeLast();
        }
      }
    }
  }

  /** Whether it is a server's end. Of one that is older than the agent, only its listener tells. */
  boolean serves(TcpSocket socket) {
    return socket.isAccepted()
        || (socket.isAdopted() && socket.isEstablished() && listenerAt(socket.local()) != null);
  }

  @Nullable TcpSocket diallerOf(TcpSocket accepted) {
    // In this order, since a socket is among the departed before it leaves the table.
    List<TcpSocket> candidates = host.sockets().snapshot();
    synchronized (departed) {
      candidates.addAll(departed);
    }
    for (TcpSocket other : candidates) {
      if (other != accepted
          && other.peer().getPort() == accepted.local().getPort()
          && accepted.peer().equals(sourceOf(other))) {
        return other;
      }
    }
    return null;
  }

  @Nullable TcpSocket listenerAt(InetSocketAddress server) {
    for (TcpSocket socket : host.sockets().snapshot()) {
      InetSocketAddress bound = socket.local();
      if (socket.peer().getPort() == 0
          && bound.getPort() == server.getPort()
          && bound.getAddress() != null
          && (bound.equals(server)
              || (bound.getAddress().isAnyLocalAddress() && isOwn(server.getAddress())))) {
        return socket;
      }
    }
    return null;
  }

  /** This host's addresses, without those of loopback. */
  static List<String> outerAddresses() {
    List<String> addresses = new ArrayList<>();
    try {
      for (NetworkInterface link : Collections.list(NetworkInterface.getNetworkInterfaces())) {
        for (InetAddress address : Collections.list(link.getInetAddresses())) {
          if (!address.isLoopbackAddress()) {
            addresses.add(Nodes.textOf(address));
          }
        }
      }
    } catch (SocketException noNetwork) {
      // Then it has none.
    }
    return addresses;
  }

  private static boolean isOwn(InetAddress address) {
    return address.isLoopbackAddress()
        || address.isAnyLocalAddress()
        || outerAddresses().contains(Nodes.textOf(address));
  }

  /** A server can accept before its client's connect has returned. */
  private InetSocketAddress sourceOf(TcpSocket dialler) {
    try {
      return dialler.isEstablished() ? dialler.local() : host.kernel().localAddress(dialler);
    } catch (IOException closedMeanwhile) {
      return dialler.local();
    }
  }
}
