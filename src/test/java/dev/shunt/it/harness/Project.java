package dev.shunt.it.harness;

import static java.nio.file.StandardOpenOption.APPEND;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A user's project in a sandbox's working directory. Its shell has {@code shunt}, {@code mvn} and
 * an offline {@code gradle}, and a Maven repository that holds nothing of Shunt's.
 */
public final class Project {
  private static final String BRIEF = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  private final Sandbox sandbox;
  private final Path home;
  private final Path jdk;

  /**
   * @param folders of {@code src/test/projects}, which are laid over each other
   */
  public Project(Sandbox sandbox, Path jdk, String... folders) throws IOException {
    this.sandbox = sandbox;
    this.jdk = jdk;
    home = Files.createDirectories(sandbox.workDir().resolve(".home"));
    for (String folder : folders) {
      copy(Jars.built("src/test/pom.xml").resolveSibling("projects").resolve(folder));
    }
    borrowRepository();
    Files.createSymbolicLink(sandbox.workDir().resolve("shunt.jar"), Jars.shunt());
    String repository = " -Dmaven.repo.local=" + home.resolve("repository");
    program("shunt", "java " + BRIEF + " -jar " + Jars.shunt());
    program("mvn", System.getProperty("it.maven.home") + "/bin/mvn -ntp" + repository);
    program("gradle", System.getProperty("it.gradle") + " --offline" + repository);
  }

  public String read(String file) throws IOException {
    return Files.readString(sandbox.workDir().resolve(file));
  }

  public void append(String file, String text) throws IOException {
    Files.writeString(sandbox.workDir().resolve(file), text, APPEND);
  }

  public void replace(String file, String old, String replacement) throws IOException {
    if (!read(file).contains(old)) {
      throw new AssertionError(file + " does not hold " + old);
    }
    Files.writeString(sandbox.workDir().resolve(file), read(file).replace(old, replacement));
  }

  /** Runs a shell's line, requires this exit status, and returns all that it has printed. */
  public String run(int status, String line) throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder("bash", "-c", line).redirectErrorStream(true);
    Sandbox.clearSettings(builder);
    Map<String, String> variables = builder.environment();
    variables.put(
        "PATH",
        String.join(File.pathSeparator, home.toString(), jdk + "/bin", System.getenv("PATH")));
    variables.put("JAVA_HOME", jdk.toString());
    variables.put("MAVEN_OPTS", BRIEF);
    variables.put("GRADLE_OPTS", BRIEF + " '-Dorg.gradle.jvmargs=" + BRIEF + "'");
    variables.put(
        "GRADLE_USER_HOME", JvmCommand.testClasses().resolveSibling("gradle-home").toString());
    variables.put("XDG_CACHE_HOME", home.resolve(".cache").toString());
    variables.put("SHUNT_SHM_DIR", sandbox.shmDir().toString());
    Jvm shell = sandbox.start(builder).deadline(Duration.ofMinutes(10));
    if (shell.awaitExit() != status) {
      throw new AssertionError(
          "expected status " + status + ", not " + shell.awaitExit() + ": " + shell);
    }
    return String.join("\n", shell.stdout());
  }

  private void copy(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.filter(Files::isRegularFile).toList()) {
        Path relative = folder.relativize(path);
        if (!relative.startsWith("target") && !relative.startsWith("build")) {
          place(path, sandbox.workDir().resolve(relative));
        }
      }
    }
  }

  /** All but Shunt's own artifacts come from the repository of this build, which stays as it is. */
  private void borrowRepository() throws IOException {
    Path repository = Files.createDirectories(home.resolve("repository"));
    try (Stream<Path> groups = Files.list(Path.of(System.getProperty("localRepository")))) {
      for (Path group : groups.filter(group -> !group.endsWith("dev")).toList()) {
        Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
      }
    }
  }

  private void program(String name, String command) throws IOException {
    Path script =
        Files.write(home.resolve(name), List.of("#!/bin/sh", "exec " + command + " \"$@\""));
    script.toFile().setExecutable(true);
  }

  private static void place(Path file, Path target) throws IOException {
    Files.createDirectories(target.getParent());
    Files.copy(file, target);
  }
}
