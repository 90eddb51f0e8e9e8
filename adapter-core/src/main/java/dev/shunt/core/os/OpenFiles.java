package dev.shunt.core.os;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** What another process has open, as far as {@code /proc} tells this user. */
public final class OpenFiles {
  /** The kernel adds this to the name of a file that has been removed. */
  public static final String DELETED = " (deleted)";

  private OpenFiles() {}

  /** Each file's name, by the link in {@code /proc} through which it can be opened. */
  public static Map<Path, String> of(String pid) {
    return of(Path.of("/proc", pid));
  }

  /** The same, given the process's folder. */
  public static Map<Path, String> of(Path process) {
    Map<Path, String> names = new LinkedHashMap<>();
    File[] links = process.resolve("fd").toFile().listFiles();
    for (File link : Objects.requireNonNullElse(links, new File[0])) {
      try {
        names.put(link.toPath(), Files.readSymbolicLink(link.toPath()).toString());
      } catch (IOException closedMeanwhile) {
        // Then it is not open.
      }
    }
    return names;
  }
}
