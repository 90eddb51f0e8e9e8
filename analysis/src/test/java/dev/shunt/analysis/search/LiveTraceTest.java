package dev.shunt.analysis.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveTraceTest {
  @Test
  void passesOverAFileThatAnAgentIsStillCreating(@TempDir Path folder) throws IOException {
    Files.createFile(folder.resolve("app-1.shunt"));
    Files.createFile(Files.createDirectory(folder.resolve("app-1.shunt.draft")).resolve("file"));

    try (LiveTrace live = new LiveTrace(folder)) {
      assertThat(live.advance()).isFalse();
      assertThat(live.snapshot()).isNull();
    }
  }
}
