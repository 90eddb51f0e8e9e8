package dev.shunt.core.shm.status;

import dev.shunt.core.os.OpenFiles;
import dev.shunt.core.shm.pairing.Folder;
import dev.shunt.core.shm.pairing.Presence;
import dev.shunt.core.shm.pairing.TcpReason;
import dev.shunt.core.shm.status.AgentStatus.Link;
import java.io.File;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.GroupPrincipal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads what the agents publish. It maps each file and loads whole words, as {@code read} may copy
 * half of a counter before it changes and half after.
 */
public final class StatusReader {
  private static final int MAX_FILE = 256 << 20;
  private static final VarHandle WORDS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final ByteBuffer bytes;

  StatusReader(ByteBuffer mapped) {
    this.bytes = mapped;
  }

  /**
   * This user's live agents, or this group's. Never call it in a JVM that has the adapter: it would
   * drop its lock.
   */
  public static List<AgentStatus> readAll(String shmDir, @Nullable GroupPrincipal group)
      throws IOException {
    Folder folder = new Folder(shmDir, group);
    Map<String, Path> filesById = findDeleted(shmDir, group);
    if (Files.exists(folder.path, LinkOption.NOFOLLOW_LINKS)) {
      folder.ensurePrivate();
      try (DirectoryStream<Path> files =
          Files.newDirectoryStream(folder.path, Presence.PREFIX + "*")) {
        for (Path path : files) {
          filesById.put(path.getFileName().toString().substring(Presence.PREFIX.length()), path);
        }
      }
    }
    List<AgentStatus> agents = new ArrayList<>();
    for (Map.Entry<String, Path> found : filesById.entrySet()) {
      try (FileChannel file = FileChannel.open(found.getValue())) {
        if (file.tryLock(0, Long.MAX_VALUE, true) == null) {
          long size = Math.min(file.size(), MAX_FILE);
          AgentStatus agent =
              new StatusReader(file.map(FileChannel.MapMode.READ_ONLY, 0, size))
                  .agent(found.getKey());
          if (agent != null) {
            agents.add(agent);
          }
        }
      } catch (NoSuchFileException | AccessDeniedException endedOrJustMade) {
        // Then it is not live, or has published nothing.
      }
    }
    return agents;
  }

  /** An agent goes on using a file that was removed, as systemd does when a user logs out. */
  private static Map<String, Path> findDeleted(String shmDir, @Nullable GroupPrincipal group)
      throws IOException {
    // Through /proc/PID/root, this is the name inside that container and leads elsewhere here.
    Folder asAgentsNameIt = new Folder(new File(shmDir).getCanonicalPath(), group);
    String prefix = asAgentsNameIt.path.resolve(Presence.PREFIX).toString();
    Object device = Files.getAttribute(Path.of(shmDir), "unix:dev");
    Map<String, Path> filesById = new TreeMap<>();
    for (String pid : Objects.requireNonNullElse(new File("/proc").list(), new String[0])) {
      Map<Path, String> open = Character.isDigit(pid.charAt(0)) ? OpenFiles.of(pid) : Map.of();
      open.forEach(
          (link, name) -> {
            if (name.startsWith(prefix)
                && name.endsWith(OpenFiles.DELETED)
                && isOnDevice(link, device)) {
              filesById.put(
                  name.substring(prefix.length(), name.length() - OpenFiles.DELETED.length()),
                  link);
            }
          });
    }
    return filesById;
  }

  /** A container may have another folder under the same name. */
  private static boolean isOnDevice(Path link, Object device) {
    try {
      return Files.getAttribute(link, "unix:dev").equals(device);
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }

  /** Null if the agent has published nothing. */
  @Nullable AgentStatus agent(String id) {
    if (bytes.limit() < StatusLayout.HEADER_SIZE
        || word(StatusLayout.MAGIC) != StatusLayout.MAGIC_VALUE) {
      return null;
    }
    if (word(StatusLayout.VERSION) != StatusLayout.LAYOUT_VERSION) {
      return new AgentStatus(id, false, 0, "", "", false, false, 0, 0, List.of());
    }
    List<Link> links = new ArrayList<>();
    for (int slot = StatusLayout.HEADER_SIZE;
        slot + StatusLayout.SLOT_SIZE <= bytes.limit();
        slot += StatusLayout.SLOT_SIZE) {
      long number = word(slot + StatusLayout.NUMBER);
      Link link = number == 0 ? null : link(number, slot);
      VarHandle.acquireFence();
      // Otherwise the connection has closed, and some of this may be its successor's.
      if (link != null && word(slot + StatusLayout.NUMBER) == number) {
        links.add(link);
      }
    }
    return new AgentStatus(
        id,
        true,
        word(StatusLayout.PID),
        text(StatusLayout.NAME, StatusLayout.NAME_ROOM),
        text(StatusLayout.NETWORK, StatusLayout.NETWORK_ROOM),
        word(StatusLayout.NATIVE_TRANSPORT) == 1,
        word(StatusLayout.NATIVE_TRANSPORT) == StatusLayout.IS_LIBRARY,
        word(StatusLayout.SAVED_NANOS),
        word(StatusLayout.SPUN_NANOS),
        links);
  }

  @SuppressWarnings("EnumOrdinal") // The layout fixes the order.
  private Link link(long number, int slot) {
    String endpoints = text(slot + StatusLayout.ENDPOINTS, StatusLayout.ENDPOINTS_ROOM);
    int space = endpoints.indexOf(' ');
    long code = word(slot + StatusLayout.REASON);
    TcpReason[] reasons = TcpReason.values();
    Hindrance[] hindrances = Hindrance.values();
    return new Link(
        number,
        endpoints.substring(0, Math.max(0, space)),
        endpoints.substring(space + 1),
        code == 0
            ? null
            : code > 0 && code <= reasons.length
                ? reasons[(int) code - 1]
                : TcpReason.OTHER_VERSION,
        hindrances[Math.floorMod(word(slot + StatusLayout.HINDRANCE), hindrances.length)],
        word(slot + StatusLayout.SENT_RING),
        word(slot + StatusLayout.SENT_TCP),
        word(slot + StatusLayout.RECEIVED_RING),
        word(slot + StatusLayout.RECEIVED_TCP));
  }

  private long word(int at) {
    return (long) WORDS.getAcquire(bytes, at);
  }

  private String text(int at, int room) {
    int length = (int) Math.max(0, Math.min(word(at), room - Long.BYTES));
    return StandardCharsets.UTF_8.decode(bytes.slice(at + Long.BYTES, length)).toString();
  }
}
