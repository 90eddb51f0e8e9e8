package dev.shunt.core.trace;

import dev.shunt.core.Host;
import dev.shunt.core.format.Layout;
import dev.shunt.core.format.TraceWriter;
import dev.shunt.core.options.Options;
import dev.shunt.core.os.Proc;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Names and creates one recording's file, or if it rolls, its parts. Two of those are kept. */
final class TraceFiles {
  private static final int MAX_NAME_IN_FILE_NAME = 100;

  private final Host host;
  private final Options options;
  private final Path folder;
  private @Nullable Path first;
  private int part;

  TraceFiles(Host host, Options options, String folder) throws IOException {
    this.host = host;
    this.options = options;
    this.folder = Files.createDirectories(Path.of(folder));
  }

  boolean rolls() {
    return options.traceRolls;
  }

  /** Of the file that was created last, from 0. */
  int part() {
    return part;
  }

  TraceWriter createFirst() throws IOException {
    String stem = fileName(options.name) + "-" + Proc.pid();
    for (int namesakes = 0; ; namesakes++) {
      String name = stem + (namesakes == 0 ? "" : "-" + namesakes);
      try {
        if (!hasLaterParts(name)) {
          first = folder.resolve(name);
          return create();
        }
      } catch (FileAlreadyExistsException samePid) {
        // In containers, every process may be pid 1.
      }
    }
  }

  TraceWriter createNext() throws IOException {
    if (++part >= 2) {
      Files.deleteIfExists(pathOf(part - 2));
    }
    return create();
  }

  private boolean hasLaterParts(String name) {
    String[] files = folder.toFile().list();
    for (int i = 0; files != null && i < files.length; i++) {
      if (files[i].startsWith(name + ".part")) {
        return true;
      }
    }
    return false;
  }

  private TraceWriter create() throws IOException {
    return new TraceWriter(
        pathOf(part), options.traceLimitBytes / (rolls() ? 2 : 1), host.memory());
  }

  private Path pathOf(int number) {
    return Path.of(first + (number == 0 ? "" : ".part" + number) + Layout.SUFFIX);
  }

  private static String fileName(String name) {
    StringBuilder safe = new StringBuilder();
    for (int i = 0; i < Math.min(name.length(), MAX_NAME_IN_FILE_NAME); i++) {
      char c = name.charAt(i);
      boolean plain =
          c < 128 && (Character.isLetterOrDigit(c) || (i > 0 && (c == '.' || c == '-')));
      safe.append(plain ? c : '_');
    }
    return safe.toString();
  }
}
