package dev.shunt.cli.launch;

import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.model.Trace;
import dev.shunt.core.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Where an agent is to record. An agent that cannot do so only warns, so it is checked first. */
final class TraceFolder {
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
    return Trace.filesIn(folder);
  }

  /** While one of its processes is still recording, another may join the run. */
  static boolean holdsAnEndedRun(Path folder) throws IOException {
    List<Path> files = prepare(folder);
    for (Path file : files) {
      if (Trace.isLive(file)) {
        return false;
      }
    }
    return !files.isEmpty();
  }
}
