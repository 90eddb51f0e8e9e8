package dev.shunt.it.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One test's JVMs, with a private {@code shm-dir} and working directory. Closing it kills what
 * still runs and deletes both. Declare it as {@code @AutoClose final Sandbox sandbox = new
 * Sandbox()}.
 */
public final class Sandbox implements AutoCloseable {
  public static final String KEY_STORE_PASSWORD = "made-up";

  private final Path shmDir;
  private final Path workDir;
  private final List<Jvm> started = new ArrayList<>();

  public Sandbox() {
    try {
      shmDir = Files.createTempDirectory(Path.of("/dev/shm"), "it-");
      workDir = Files.createTempDirectory("it-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path shmDir() {
    return shmDir;
  }

  public Path workDir() {
    return workDir;
  }

  /** Prepares a JVM that runs a class of this module. */
  public JvmCommand java(Class<?> main, Object... arguments) {
    return new JvmCommand(this, List.of(main.getName()), arguments);
  }

  /** Prepares a JVM with a class path of its own. */
  public JvmCommand java(List<Path> classPath, String main, Object... arguments) {
    return new JvmCommand(this, List.of(main), arguments).classPath(classPath);
  }

  /** Prepares {@code java -jar}. */
  public JvmCommand javaJar(Path jar, Object... arguments) {
    return new JvmCommand(this, List.of("-jar", jar.toString()), arguments);
  }

  /** Prepares the {@code shunt} command. What it unpacks stays in the working directory. */
  public JvmCommand shunt(Object... arguments) {
    return javaJar(Jars.shunt(), arguments)
        .flags("-XX:TieredStopAtLevel=1")
        .env("XDG_CACHE_HOME", workDir.resolve(".cache").toString());
  }

  /** Starts {@code bin/shunt}. */
  public Jvm script(Map<String, String> variables, Object... arguments) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(Jars.built("bin/shunt").toString());
    Arrays.stream(arguments).map(String::valueOf).forEach(builder.command()::add);
    clearSettings(builder);
    builder.environment().put("XDG_CACHE_HOME", workDir.resolve(".cache").toString());
    builder.environment().putAll(variables);
    return start(builder);
  }

  /** Starts any program. Each part is a word, or a list of them. */
  public Jvm program(Object... parts) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Arrays.stream(parts)
                .flatMap(part -> part instanceof List<?> words ? words.stream() : Stream.of(part))
                .map(String::valueOf)
                .toList());
    clearSettings(builder);
    builder.environment().put("HOME", workDir.toString());
    builder.environment().put("TMPDIR", workDir.toString());
    return start(builder);
  }

  /** A key pair for 127.0.0.1, which is made at the first call. */
  public Path keyStore() throws IOException, InterruptedException {
    Path file = workDir.resolve("keys.p12");
    if (!Files.exists(file)) {
      program(
              Jdk.tool("keytool"),
              List.of("-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1".split(" ", -1)),
              "-keystore",
              file,
              "-storepass",
              KEY_STORE_PASSWORD)
          .awaitSuccess();
    }
    return file;
  }

  /** Everything under {@code shm-dir} that is not a folder. */
  public List<Path> shmFiles() throws IOException {
    try (Stream<Path> all = Files.walk(shmDir)) {
      return all.filter(path -> !Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)).toList();
    }
  }

  /** Keeps the developer's own options away from a test's JVMs. */
  static void clearSettings(ProcessBuilder builder) {
    builder.environment().keySet().removeIf(name -> name.matches("SHUNT_.*|.*JAVA_.*OPTIONS"));
  }

  Jvm start(ProcessBuilder builder) throws IOException {
    Jvm jvm = new Jvm(builder.directory(workDir.toFile()));
    started.add(jvm);
    return jvm;
  }

  @Override
  public void close() throws IOException {
    started.forEach(Jvm::kill);
    delete(shmDir);
    delete(workDir);
  }

  private static void delete(Path tree) throws IOException {
    try (Stream<Path> all = Files.walk(tree)) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
