package dev.shunt.core.shm.pairing;

import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/** The addresses of this host. Every connect asks, so the list is read only now and then. */
final class OwnAddresses {
  private static final long READING_NANOS = 5_000_000_000L;

  private volatile Set<InetAddress> known = Set.of();
  private volatile long nextReading = System.nanoTime();

  boolean contains(InetAddress address) {
    if (address.isLoopbackAddress() || address.isAnyLocalAddress()) {
      return true;
    }
    if (!known.contains(address) && System.nanoTime() - nextReading >= 0) {
      read();
    }
    return known.contains(address);
  }

  private synchronized void read() {
    if (System.nanoTime() - nextReading < 0) {
      return;
    }
    try {
      Set<InetAddress> found = new HashSet<>();
      for (NetworkInterface link : Collections.list(NetworkInterface.getNetworkInterfaces())) {
        found.addAll(Collections.list(link.getInetAddresses()));
      }
      known = found;
    } catch (SocketException cannotTell) {
      // The last list stands.
    }
    nextReading = System.nanoTime() + READING_NANOS;
  }
}
