package dev.shunt.it.harness;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/** The packaged jars under test. */
public final class Jars {
  private Jars() {}

  public static Path adapter() {
    return built("agent/target/adapter.jar");
  }

  /** A copy of the adapter, in {@code folder}, with one of its private classes changed. */
  public static Path changedAdapter(Path folder, String internalName, UnaryOperator<byte[]> change)
      throws IOException {
    Path jar = Files.copy(adapter(), folder.resolve("changed.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(jar)) {
      Path entry = zip.getPath("shunt-private", internalName + ".class.data");
      Files.write(entry, change.apply(Files.readAllBytes(entry)));
    }
    return jar;
  }

  public static Path dummy() {
    return built("dummy-passthrough/target/dummy.jar");
  }

  public static Path shunt() {
    return built("cli/target/shunt.jar");
  }

  /** A build product, by its path from the project's root. */
  public static Path built(String path) {
    Path jar = Path.of(System.getProperty("it.root", "../..")).resolve(path).toAbsolutePath();
    if (!Files.isRegularFile(jar)) {
      throw new IllegalStateException(path + " is not built: run mvn verify from the root");
    }
    return jar.normalize();
  }
}
