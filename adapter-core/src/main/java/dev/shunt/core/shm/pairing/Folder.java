package dev.shunt.core.shm.pairing;

import dev.shunt.core.os.Proc;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The folder of one user, or of one group. Whoever can enter it can read and forge the traffic of
 * all who meet there.
 */
public final class Folder {
  private static final int TYPE_BITS = 0170000;
  private static final int DIRECTORY = 0040000;
  private static final int GROUP_AND_OTHER_BITS = 0077;
  private static final int PERMISSION_BITS = 0777;
  private static final int WRITABLE_BY_OTHERS = 0002;

  /** New files get the folder's group. */
  private static final int SET_GROUP = 02000;

  private static final int GROUP_FOLDER = SET_GROUP | 0770;
  private static final int GROUP_FILE = 0660;

  public final Path path;
  private final int userId;
  private final @Nullable GroupPrincipal group;

  /** Without a group it is this user's. */
  public Folder(String shmDir, @Nullable GroupPrincipal group) throws IOException {
    String realEffectiveSaved = Proc.field(Proc.read("/proc/self/status"), "Uid");
    this.userId = Integer.parseUnsignedInt(realEffectiveSaved.split("\t", -1)[1]);
    this.group = group;
    // The JDK gives a group's number in no other way.
    String owner =
        group == null
            ? Integer.toUnsignedString(userId)
            : "group-" + Integer.toUnsignedString(group.hashCode());
    this.path = Path.of(shmDir, "shunt-" + owner);
  }

  /** Creates the folder if it is missing, and checks that nobody else can enter it. */
  public void ensurePrivate() throws IOException {
    if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      try {
        create();
      } catch (IOException failed) {
        // One that was created meanwhile is checked like any other.
        if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
          throw failed;
        }
      }
    }
    String flaw = flaw();
    if (flaw != null) {
      throw new IOException(path + " " + flaw);
    }
  }

  /** Opens a file of this process's, which all who meet here can then use. */
  RandomAccessFile createFile(Path file) throws IOException {
    RandomAccessFile created = new RandomAccessFile(file.toFile(), "rw");
    try {
      if (group != null) {
        Files.setAttribute(file, "unix:mode", GROUP_FILE);
      }
      return created;
    } catch (NoSuchFileException swept) {
      // Its maker finds that out, and starts again.
      return created;
    } catch (IOException failed) {
      created.close();
      throw failed;
    }
  }

  /** A group's folder appears with its mode in place, or another member would refuse it. */
  private void create() throws IOException {
    if (group == null) {
      createClosed(path);
      return;
    }
    Path draft = createClosed(Path.of(path + "." + Long.toHexString(System.nanoTime())));
    try {
      Files.setAttribute(draft, "posix:group", group);
      Files.setAttribute(draft, "unix:mode", GROUP_FOLDER);
      Files.move(draft, path);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static Path createClosed(Path folder) throws IOException {
    return Files.createDirectory(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  private @Nullable String flaw() throws IOException {
    Map<String, Object> found =
        Files.readAttributes(path, "unix:uid,gid,mode", LinkOption.NOFOLLOW_LINKS);
    int mode = (Integer) found.getOrDefault("mode", 0);
    if ((mode & TYPE_BITS) != DIRECTORY) {
      return "is a link or a file, not a folder";
    }
    if (group == null) {
      if (!Integer.valueOf(userId).equals(found.get("uid"))) {
        return "belongs to another user";
      }
      return (mode & GROUP_AND_OTHER_BITS) != 0 ? "is open to other users" : null;
    }
    if (!Integer.valueOf(group.hashCode()).equals(found.get("gid"))) {
      return "belongs to another group";
    }
    if ((mode & (SET_GROUP | PERMISSION_BITS)) != GROUP_FOLDER) {
      return "does not have mode 2770";
    }
    return parentHandsToAll(group.hashCode()) ? "could have been made by anybody" : null;
  }

  /** Anybody can give the group to a new folder where the parent hands it down. */
  private boolean parentHandsToAll(int groupId) throws IOException {
    Map<String, Object> parent = Files.readAttributes(path.resolveSibling(""), "unix:gid,mode");
    int open = SET_GROUP | WRITABLE_BY_OTHERS;
    return Integer.valueOf(groupId).equals(parent.get("gid"))
        && ((Integer) parent.getOrDefault("mode", 0) & open) == open;
  }
}
