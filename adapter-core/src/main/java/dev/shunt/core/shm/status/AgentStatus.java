package dev.shunt.core.shm.status;

import dev.shunt.core.shm.pairing.Folder;
import dev.shunt.core.shm.pairing.Presence;
import dev.shunt.core.shm.pairing.TcpReason;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a live agent says of itself. Texts are raw.
 *
 * @param id unique even where every process is pid 1
 * @param readable false for an agent whose status this release cannot read; the rest is then empty
 */
public record AgentStatus(
    String id,
    boolean readable,
    long pid,
    String name,
    String network,
    boolean nativeTransport,
    List<Link> connections) {
  private static final int MAX_FILE = 256 << 20;

  /**
   * One open connection.
   *
   * @param number unique within its agent
   * @param reason null if it has paired
   */
  public record Link(
      long number,
      String local,
      String peer,
      @Nullable TcpReason reason,
      long sentRing,
      long sentTcp,
      long receivedRing,
      long receivedTcp) {
    public long ringBytes() {
      return sentRing + receivedRing;
    }

    public long tcpBytes() {
      return sentTcp + receivedTcp;
    }
  }

  /**
   * This user's live agents. Never call it in a JVM that has the adapter: it would drop its lock.
   */
  public static List<AgentStatus> readAll(String shmDir) throws IOException {
    Folder folder = new Folder(shmDir);
    List<AgentStatus> agents = new ArrayList<>();
    if (!Files.exists(folder.path, LinkOption.NOFOLLOW_LINKS)) {
      return agents;
    }
    folder.ensurePrivate();
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(folder.path, Presence.PREFIX + "*")) {
      for (Path path : files) {
        try (FileChannel file = FileChannel.open(path)) {
          AgentStatus agent =
              file.tryLock(0, Long.MAX_VALUE, true) == null ? read(path, file) : null;
          if (agent != null) {
            agents.add(agent);
          }
        } catch (NoSuchFileException exitedMeanwhile) {
          // Then it is not live.
        }
      }
    }
    return agents;
  }

  /** Null if the agent has published nothing. */
  private static @Nullable AgentStatus read(Path path, FileChannel file) throws IOException {
    ByteBuffer bytes =
        ByteBuffer.allocate((int) Math.min(file.size(), MAX_FILE)).order(ByteOrder.nativeOrder());
    int count = 0;
    while (bytes.hasRemaining() && count >= 0) {
      count = file.read(bytes);
    }
    if (bytes.position() < StatusLayout.HEADER_SIZE
        || bytes.getLong(StatusLayout.MAGIC) != StatusLayout.MAGIC_VALUE) {
      return null;
    }
    String id = path.getFileName().toString().substring(Presence.PREFIX.length());
    if (bytes.getLong(StatusLayout.VERSION) != StatusLayout.LAYOUT_VERSION) {
      return new AgentStatus(id, false, 0, "", "", false, List.of());
    }
    List<Link> links = new ArrayList<>();
    for (int slot = StatusLayout.HEADER_SIZE;
        slot + StatusLayout.SLOT_SIZE <= bytes.position();
        slot += StatusLayout.SLOT_SIZE) {
      if (bytes.getLong(slot + StatusLayout.NUMBER) != 0) {
        links.add(link(bytes, slot));
      }
    }
    return new AgentStatus(
        id,
        true,
        bytes.getLong(StatusLayout.PID),
        text(bytes, StatusLayout.NAME, StatusLayout.NAME_ROOM),
        text(bytes, StatusLayout.NETWORK, StatusLayout.NETWORK_ROOM),
        bytes.getLong(StatusLayout.NATIVE_TRANSPORT) != 0,
        links);
  }

  @SuppressWarnings("EnumOrdinal") // The layout fixes the order.
  private static Link link(ByteBuffer bytes, int slot) {
    String endpoints = text(bytes, slot + StatusLayout.ENDPOINTS, StatusLayout.ENDPOINTS_ROOM);
    int space = endpoints.indexOf(' ');
    long code = bytes.getLong(slot + StatusLayout.REASON);
    TcpReason[] reasons = TcpReason.values();
    return new Link(
        bytes.getLong(slot + StatusLayout.NUMBER),
        endpoints.substring(0, Math.max(0, space)),
        endpoints.substring(space + 1),
        code == 0
            ? null
            : code > 0 && code <= reasons.length
                ? reasons[(int) code - 1]
                : TcpReason.OTHER_VERSION,
        bytes.getLong(slot + StatusLayout.SENT_RING),
        bytes.getLong(slot + StatusLayout.SENT_TCP),
        bytes.getLong(slot + StatusLayout.RECEIVED_RING),
        bytes.getLong(slot + StatusLayout.RECEIVED_TCP));
  }

  private static String text(ByteBuffer bytes, int at, int room) {
    int length = (int) Math.max(0, Math.min(bytes.getLong(at), room - Long.BYTES));
    return StandardCharsets.UTF_8.decode(bytes.slice(at + Long.BYTES, length)).toString();
  }
}
