package dev.shunt.core.shm.pairing;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Shows that this process is alive by a lock on a file, which the kernel drops when it dies.
 * Process ids would not do: in containers, every one may be 1. Callers hold the meeting place's
 * monitor.
 */
public final class Presence {
  public static final String PREFIX = "agent-";

  private static final int MAX_ATTEMPTS = 3;

  final long id;

  private final Folder folder;
  private @Nullable RandomAccessFile locked;

  Presence(Folder folder) throws IOException {
    this.folder = folder;
    try (RandomAccessFile random = new RandomAccessFile("/dev/urandom", "r")) {
      this.id = random.readLong();
    }
  }

  /** Returns whether the file had to be made, as it must again if the folder was emptied. */
  boolean ensureShown() throws IOException {
    if (locked != null && Files.exists(fileOf(id))) {
      return false;
    }
    // A sweeper may take the file for a dead one between its creation and the lock.
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      remove();
      RandomAccessFile file = folder.createFile(fileOf(id));
      locked = file;
      if (file.getChannel().tryLock() != null && Files.exists(fileOf(id))) {
        return true;
      }
    }
    remove();
    throw new IOException("cannot lock " + fileOf(id));
  }

  RandomAccessFile file() throws IOException {
    if (locked == null) {
      throw new IOException("the JVM is exiting");
    }
    return locked;
  }

  boolean isAlive(long processId) throws IOException {
    return isAlive(processId, false);
  }

  /** Returns whether the process was dead. */
  boolean removeIfDead(long processId) throws IOException {
    return !isAlive(processId, true);
  }

  void remove() throws IOException {
    if (locked != null) {
      Files.deleteIfExists(fileOf(id));
      locked.close();
      locked = null;
    }
  }

  private boolean isAlive(long processId, boolean removeIfDead) throws IOException {
    if (processId == id) {
      // Closing any descriptor of the file would drop this process's own lock.
      return true;
    }
    try (RandomAccessFile file = new RandomAccessFile(fileOf(processId).toFile(), "r")) {
      boolean alive = file.getChannel().tryLock(0, Long.MAX_VALUE, true) == null;
      if (!alive && removeIfDead) {
        Files.deleteIfExists(fileOf(processId));
      }
      return alive;
    } catch (FileNotFoundException cannotOpen) {
      return Files.exists(fileOf(processId));
    }
  }

  private Path fileOf(long processId) {
    return folder.path.resolve(PREFIX + Long.toHexString(processId));
  }
}
