package dev.shunt.core.shm.pairing;

import dev.shunt.core.os.Proc;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;

/** The {@code shunt-UID} folder: whoever can enter it can read and forge this user's traffic. */
public final class Folder {
  private static final int TYPE_BITS = 0170000;
  private static final int DIRECTORY = 0040000;
  private static final int GROUP_AND_OTHER_BITS = 0077;

  public final Path path;

  private final int userId;

  public Folder(String shmDir) throws IOException {
    String realEffectiveSaved = Proc.field(Proc.read("/proc/self/status"), "Uid");
    this.userId = Integer.parseUnsignedInt(realEffectiveSaved.split("\t", -1)[1]);
    this.path = Path.of(shmDir, "shunt-" + Integer.toUnsignedString(userId));
  }

  /** Creates the folder if it is missing, and checks that it is this user's alone. */
  public void ensurePrivate() throws IOException {
    if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      try {
        Files.createDirectory(
            path,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      } catch (FileAlreadyExistsException createdMeanwhile) {
        // It is checked like any other.
      }
    }
    Map<String, Object> found =
        Files.readAttributes(path, "unix:uid,mode", LinkOption.NOFOLLOW_LINKS);
    int mode = (Integer) found.getOrDefault("mode", 0);
    if ((mode & TYPE_BITS) != DIRECTORY) {
      throw new IOException(path + " is a link or a file, not a folder");
    }
    if (!Integer.valueOf(userId).equals(found.get("uid"))) {
      throw new IOException(path + " belongs to another user");
    }
    if ((mode & GROUP_AND_OTHER_BITS) != 0) {
      throw new IOException(path + " is open to other users");
    }
  }
}
