package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/** Something for an application to carry, in which any lost, moved or stale byte shows. */
final class RandomFile {
  private RandomFile() {}

  static Path write(Path file, int length) throws IOException {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return Files.write(file, bytes);
  }

  static void assertCopy(Path original, Path copy) throws IOException {
    assertThat(Files.mismatch(original, copy)).as("first wrong byte of %s", copy).isEqualTo(-1);
  }
}
