package dev.shunt.core.shm.pairing;

import dev.shunt.core.Proc;
import dev.shunt.core.TcpSocket;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Notices where NAT is at work within this host. There two sockets with mirrored endpoints need not
 * be peers: if a redirected and a direct client share a port, the kernel renumbers the direct one.
 * Its real peer then mirrors no socket in the kernel's table, and that is what this looks for.
 */
final class PortTranslation {
  /** Reading the table takes milliseconds, so it gets one part in so many of the time. */
  private static final int TIME_PART = 50;

  private static final String IPV4_MAPPED =
      words(new byte[] {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1});

  // The kernel's numbers for the states of a socket that can still move bytes.
  private static final List<String> LIVE_STATES = List.of("01", "03", "04", "05", "08");

  private final String proc;
  private final File trackedCount;
  private final boolean patient;

  /** Held by the one thread that reads the table. The others' calls go on, and ask again later. */
  private final AtomicBoolean reading = new AtomicBoolean();

  /** Each as {@code ADDRESS:PORT PEER_ADDRESS}, in the table's notation. */
  private volatile Set<String> unmirrored = Set.of();

  private volatile long lastRead = System.nanoTime();
  private volatile long nextRead = lastRead;

  PortTranslation(String proc, boolean patient) {
    this.proc = proc;
    this.trackedCount = new File(proc, "sys/net/netfilter/nf_conntrack_count");
    this.patient = patient;
  }

  /**
   * Makes sure that the table is newer than a connection made by {@code connectedBy}. Returns false
   * if it is too soon to read it again, or another thread is doing so.
   */
  boolean catchUpWith(long connectedBy) throws IOException {
    if (lastRead - connectedBy > 0) {
      return true;
    }
    long now = System.nanoTime();
    if (patient && now - nextRead < 0) {
      return false;
    }
    if (!tracksConnections()) {
      unmirrored = Set.of();
      return true;
    }
    if (!reading.compareAndSet(false, true)) {
      return false;
    }
    try {
      Set<String> found = findUnmirrored();
      if (!found.isEmpty()) {
        // The table changes while it is read, so one look may miss a socket's mirror.
        found.retainAll(findUnmirrored());
      }
      unmirrored = found;
      lastRead = now;
      nextRead = now + TIME_PART * (System.nanoTime() - now);
      return true;
    } finally {
      reading.set(false);
    }
  }

  /** Valid once the table has caught up with the socket. */
  boolean mayAffect(TcpSocket socket) {
    for (String sockets : unmirrored) {
      if (sockets.startsWith(prefix(socket.local(), socket.peer()))
          || sockets.startsWith(prefix(socket.peer(), socket.local()))) {
        return true;
      }
    }
    return false;
  }

  /** NAT needs connection tracking. Every pairing asks, so this takes little of the JDK's code. */
  private boolean tracksConnections() throws IOException {
    if (!trackedCount.exists()) {
      return false;
    }
    try (RandomAccessFile count = new RandomAccessFile(trackedCount, "r")) {
      return count.read() != '0';
    }
  }

  /** Those of the live sockets to an address of this host. */
  private Set<String> findUnmirrored() throws IOException {
    Set<String> localAddresses = new HashSet<>();
    Set<String> mirrors = new HashSet<>();
    Set<String> live = new HashSet<>();
    for (String table : List.of(proc + "/self/net/tcp", proc + "/self/net/tcp6")) {
      String[] lines =
          Files.exists(Path.of(table)) ? Proc.read(table).split("\n", -1) : new String[0];
      for (int i = 1; i < lines.length && !lines[i].isEmpty(); i++) {
        StringTokenizer fields = new StringTokenizer(lines[i]);
        fields.nextToken();
        String local = unmapped(fields.nextToken());
        String peer = unmapped(fields.nextToken());
        localAddresses.add(local.substring(0, local.indexOf(':')));
        mirrors.add(peer + " " + local);
        if (LIVE_STATES.contains(fields.nextToken())) {
          live.add(local + " " + peer);
        }
      }
    }
    Set<String> found = new HashSet<>();
    for (String socket : live) {
      String peerAddress = socket.substring(socket.indexOf(' ') + 1, socket.lastIndexOf(':'));
      if (!mirrors.contains(socket) && localAddresses.contains(peerAddress)) {
        found.add(socket);
      }
    }
    return found;
  }

  private static String unmapped(String endpoint) {
    return endpoint.startsWith(IPV4_MAPPED) ? endpoint.substring(IPV4_MAPPED.length()) : endpoint;
  }

  private static String prefix(InetSocketAddress local, InetSocketAddress peer) {
    String port = HexFormat.of().withUpperCase().toHexDigits((short) local.getPort());
    return words(local.getAddress().getAddress())
        + ":"
        + port
        + " "
        + words(peer.getAddress().getAddress())
        + ":";
  }

  /** The table prints an address as 32-bit words in the host's byte order. */
  private static String words(byte[] address) {
    StringBuilder text = new StringBuilder();
    ByteBuffer words = ByteBuffer.wrap(address).order(ByteOrder.nativeOrder());
    while (words.hasRemaining()) {
      text.append(HexFormat.of().withUpperCase().toHexDigits(words.getInt()));
    }
    return text.toString();
  }
}
