package dev.shunt.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AeronJdkTest {
  @TempDir Path folder;

  private Path jdk(String version) throws IOException {
    Path home = Files.createDirectories(folder.resolve(version));
    Files.writeString(home.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");
    return home;
  }

  @Test
  void theMeasuredJdkIsUsedUnlessItIsTooNew() throws IOException {
    assertThat(AeronJdk.choose(jdk("21.0.4"), jdk("17"))).isEqualTo(jdk("21.0.4"));
    assertThat(AeronJdk.choose(jdk("25.0.1"), jdk("17"))).isEqualTo(jdk("17"));
    assertThat(AeronJdk.choose(jdk("25.0.1"), jdk("26"))).isNull();
  }
}
