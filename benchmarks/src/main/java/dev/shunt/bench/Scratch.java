package dev.shunt.bench;

import dev.shunt.bench.work.ChildJvm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A temporary directory. It goes at exit, even by Ctrl-C, after any JVM that is still running. */
final class Scratch {
  private final Path root;

  Scratch() throws IOException {
    root = Files.createTempDirectory("shunt-benchmarks");
    Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
  }

  Path newDirectory() throws IOException {
    return Files.createTempDirectory(root, "round");
  }

  /** Where {@link #extract} puts files, under their resource names. */
  Path resources() {
    return root.resolve("resources");
  }

  Path extract(String resource) throws IOException {
    Path file = resources().resolve(resource);
    if (Files.notExists(file)) {
      try (InputStream in = Scratch.class.getResourceAsStream("/" + resource)) {
        if (in == null) {
          throw new IOException("this build does not carry " + resource);
        }
        Files.createDirectories(file.getParent());
        Files.copy(in, file);
      }
    }
    return file;
  }

  /** Copies folders of this jar, and returns a class path that holds them alone. */
  Path extractAll(String... folders) throws IOException {
    Path classes = root.resolve("classes");
    if (Files.notExists(classes)) {
      try (FileSystem jar = FileSystems.newFileSystem(ChildJvm.jarOf(Scratch.class))) {
        for (String folder : folders) {
          Files.createDirectories(classes.resolve(folder).getParent());
          try (Stream<Path> files = Files.walk(jar.getPath(folder))) {
            for (Path file : files.toList()) {
              Files.copy(file, classes.resolve(file.toString()));
            }
          }
        }
      }
    }
    return classes;
  }

  private void remove() {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      System.err.println("benchmarks: cannot remove " + root + ": " + e);
    }
  }
}
