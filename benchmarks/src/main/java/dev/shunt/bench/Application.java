package dev.shunt.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A real application: a Maven module that leaves target/app.jar, and its libraries in target/lib.
 */
record Application(Path module) {
  boolean isBuilt() {
    return Files.isRegularFile(jar());
  }

  String buildCommand() {
    return "mvn -Pheavy -DskipTests package -am -pl applications/" + module.getFileName();
  }

  /** Of benchmarks.jar it holds only the harness, since the rest has its own Netty and more. */
  String classPath(Scratch scratch) throws IOException {
    return String.join(
        File.pathSeparator,
        jar().toString(),
        module.resolve("target/lib/*").toString(),
        scratch.extractAll("dev/shunt/bench/work", "org/HdrHistogram").toString());
  }

  private Path jar() {
    return module.resolve("target/app.jar");
  }
}
