package dev.shunt.apps.preloaded;

import dev.shunt.bench.work.Plan;
import dev.shunt.bench.work.Service;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** A whole job whose client JVM only starts another program. */
abstract class ForeignJob implements Service {
  @Override
  public Client connect(Plan plan) throws IOException {
    throw new IOException(plan.workload() + " runs only as a whole job");
  }

  static Path unpack(Plan plan, String resource) throws IOException {
    Path file = plan.directory().resolve(resource);
    try (InputStream in =
        Objects.requireNonNull(ForeignJob.class.getResourceAsStream("/" + resource))) {
      Files.copy(in, file);
    }
    return file;
  }

  static void run(List<String> command) throws IOException, InterruptedException {
    if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
      throw new IOException(command + " failed");
    }
  }
}
