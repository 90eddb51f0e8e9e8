package dev.shunt.cli.launch;

import dev.shunt.cli.io.Trouble;
import dev.shunt.core.Text;
import dev.shunt.core.format.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Where an agent is to record. An agent that cannot do so only warns, so it is checked first. */
public final class TraceFolder {
  private TraceFolder() {}

  /** Creates the folder if need be, and returns the traces that it holds already. */
  static List<Path> prepare(Path folder) throws IOException {
    try {
      Files.createDirectories(folder);
    } catch (IOException failure) {
      throw new Trouble("cannot record a trace in " + folder + ": " + Text.causeOf(failure));
    }
    if (!Files.isWritable(folder)) {
      throw new Trouble("cannot record a trace in " + folder + ": it is not writable");
    }
    return files(folder);
  }

  /** The traces, without the drafts that agents make beside them. */
  public static List<Path> files(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.filter(file -> file.toString().endsWith(Layout.SUFFIX)).toList();
    }
  }
}
