package dev.shunt.it.harness;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;

/** The JDK that tests fork: {@code -Dit.java.home=PATH}, else the current one. */
public final class Jdk {
  private static final Path HOME =
      Path.of(System.getProperty("it.java.home", System.getProperty("java.home")));

  private Jdk() {}

  public static Path home() {
    return HOME;
  }

  /** {@code -Dit.newest.jdk=PATH}, for tests that need a second JDK. */
  public static Path newest() {
    return Path.of(Tool.property("it.newest.jdk"));
  }

  public static String tool(String name) {
    return HOME.resolve("bin").resolve(name).toString();
  }

  /** The bytes of a class file of {@code java.base}. */
  public static byte[] baseClass(String path) throws IOException {
    try (FileSystem image =
        FileSystems.newFileSystem(URI.create("jrt:/"), Map.of("java.home", HOME.toString()))) {
      return Files.readAllBytes(image.getPath("/modules/java.base", path));
    }
  }

  /** The feature release, such as 21. */
  public static int feature() {
    Properties release = new Properties();
    try (Reader reader = Files.newBufferedReader(HOME.resolve("release"))) {
      release.load(reader);
    } catch (IOException e) {
      throw new UncheckedIOException("it.java.home is not a JDK: " + HOME, e);
    }
    return Integer.parseInt(release.getProperty("JAVA_VERSION").replaceAll("\"(\\d+).*", "$1"));
  }
}
