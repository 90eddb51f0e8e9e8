package dev.shunt.core.format;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * Creates a file that no other user can ever have opened. {@code Files.createFile} could, but it
 * opens a channel, and so starts the JDK's networking.
 */
final class PrivateFile {
  private PrivateFile() {}

  /** Throws {@link FileAlreadyExistsException} if the name is taken. */
  static RandomAccessFile create(Path path) throws IOException {
    if (!path.toFile().createNewFile()) {
      throw new FileAlreadyExistsException(path.toString());
    }
    Path hidden = path.resolveSibling(path.getFileName() + ".draft");
    File draft = hidden.resolve("file").toFile();
    try {
      Files.createDirectory(
          hidden,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      draft.createNewFile();
      // These report failure only where the file system has no permissions.
      draft.setReadable(false, false);
      draft.setWritable(false, false);
      draft.setReadable(true);
      draft.setWritable(true);
      Files.move(draft.toPath(), path, StandardCopyOption.ATOMIC_MOVE);
      return new RandomAccessFile(path.toFile(), "rw");
    } catch (IOException failure) {
      draft.delete();
      Files.deleteIfExists(path);
      throw failure;
    } finally {
      hidden.toFile().delete();
    }
  }
}
