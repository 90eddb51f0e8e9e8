package dev.shunt.cli.export;

import dev.shunt.core.format.Layout;
import dev.shunt.core.format.TraceException;
import dev.shunt.core.text.Text;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;

/** A file that may hold payload. Only its owner can read it, and it appears whole or not at all. */
public final class OutputFile {
  /** Writes the file's bytes. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private final Path path;

  /** Refuses a path that is, or would be taken for, a trace; or that is not a plain file. */
  public OutputFile(Path path) throws IOException {
    this.path = path;
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw refusal(Files.isDirectory(path) ? "it is a directory" : "it is not a regular file");
    }
    if (path.toString().endsWith(Layout.SUFFIX)) {
      throw refusal("names that end in " + Layout.SUFFIX + " are for traces");
    }
    if (Files.exists(path) && holdsTrace()) {
      throw refusal("it is a trace");
    }
  }

  public void write(Content content) throws IOException {
    try {
      Path target = Files.exists(path) ? followLinks() : path.toAbsolutePath();
      Path draft =
          Files.createTempFile(
              target.resolveSibling("."),
              ".shunt-",
              ".part",
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      draft.toFile().deleteOnExit(); // For Ctrl-C.
      try {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft), 1 << 16)) {
          content.writeTo(out);
        }
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (TraceException badInput) {
      throw badInput;
    } catch (IOException failure) {
      throw refusal(Text.causeOf(failure));
    }
  }

  /**
   * So that /dev/stdout and its like are never replaced. Only the last name is followed, since
   * resolving /proc/PID/root would lead out of that container.
   */
  private Path followLinks() throws IOException {
    Path target = path.toAbsolutePath();
    while (Files.readAttributes(target, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
        .isSymbolicLink()) {
      target = target.resolveSibling(Files.readSymbolicLink(target));
    }
    return target;
  }

  private boolean holdsTrace() throws IOException {
    try (InputStream in = Files.newInputStream(path)) {
      return Layout.isMagic(in.readNBytes(Long.BYTES));
    } catch (IOException unreadable) {
      throw refusal(Text.causeOf(unreadable));
    }
  }

  private IOException refusal(String cause) {
    return new IOException("cannot write " + path + ": " + cause);
  }
}
