package dev.shunt.core.shm.pairing;

import dev.shunt.core.Host;
import dev.shunt.core.Kernel;
import dev.shunt.core.TcpSocket;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * Tells connections apart whose endpoints NAT or a proxy has made alike. A client gives each
 * connection within this host a time to live of its own, its <em>stamp</em>, and the server's
 * kernel remembers the one that the handshake came with. NAT keeps a stamp, and a proxy does not.
 */
final class Stamps {
  static final int NONE = 0;

  private static final int USUAL_DEFAULT = 64;

  // Stamps leave out the common defaults of 64, 128 and 255, and what a few hops make of them.
  private static final int FIRST = 65;
  private static final int GAP_START = 120;
  private static final int GAP = 9;
  private static final int COUNT = 173;

  private final Kernel kernel;

  /** How many open connections have each local port and stamp. */
  private final Map<Integer, Integer> holders = new HashMap<>();

  private int last;

  Stamps(Host host) {
    this.kernel = host.kernel();
    // Processes that dial in step must not stamp in step.
    this.last = (int) Math.floorMod(System.nanoTime() >> 7, (long) COUNT);
  }

  /** Comes before the connect. A time to live that the application has chosen stays. */
  int stamp(TcpSocket socket) {
    try {
      int own = kernel.timeToLive(socket);
      if (own != USUAL_DEFAULT && !isHostsDefault(socket, own)) {
        return NONE;
      }
      int stamp = next();
      stamp = stamp == own ? next() : stamp;
      kernel.setTimeToLive(socket, stamp);
      return stamp;
    } catch (IOException unsupported) {
      return NONE;
    }
  }

  /** Of an accepted socket. A client without the agent has sent its host's default. */
  int read(TcpSocket socket) {
    try {
      return kernel.timeToLiveOfHandshake(socket);
    } catch (IOException unsupported) {
      return NONE;
    }
  }

  /** A stamped socket has connected, or with -1 closed. */
  synchronized void count(TcpSocket socket, int stamp, int change) {
    Integer key = keyOf(socket, stamp);
    int count = holders.getOrDefault(key, 0) + change;
    if (count == 0) {
      holders.remove(key);
    } else {
      holders.put(key, count);
    }
  }

  /** Whether the stamps have come round, and another socket could be taken for this one. */
  synchronized boolean hasTwin(TcpSocket socket, int stamp) {
    return holders.getOrDefault(keyOf(socket, stamp), 0) > 1;
  }

  private boolean isHostsDefault(TcpSocket socket, int own) throws IOException {
    kernel.setTimeToLive(socket, -1);
    boolean same = kernel.timeToLive(socket) == own;
    kernel.setTimeToLive(socket, own);
    return same;
  }

  private synchronized int next() {
    last = (last + 1) % COUNT;
    return FIRST + last + (FIRST + last >= GAP_START ? GAP : 0);
  }

  private static Integer keyOf(TcpSocket socket, int stamp) {
    return socket.local().getPort() << Byte.SIZE | stamp;
  }
}
