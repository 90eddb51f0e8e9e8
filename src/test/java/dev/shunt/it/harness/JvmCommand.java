package dev.shunt.it.harness;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The command line of a JVM that has not started yet. */
public final class JvmCommand {
  private final Sandbox sandbox;
  private final List<String> wrapper = new ArrayList<>();
  private final List<String> flags = new ArrayList<>();
  private final List<String> classPath = new ArrayList<>(List.of(testClasses().toString()));
  private final List<String> program = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private String java = Jdk.tool("java");

  JvmCommand(Sandbox sandbox, List<String> main, Object... arguments) {
    this.sandbox = sandbox;
    program.addAll(main);
    Arrays.stream(arguments).map(String::valueOf).forEach(program::add);
    // A property, so that a test's own shm-dir option wins, and child JVMs' agents can inherit it.
    flags("-Dshunt.shm-dir=" + sandbox.shmDir(), "-XX:+UseSerialGC", "-XX:-UsePerfData");
  }

  /** The folder of this module's classes. */
  public static Path testClasses() {
    try {
      return Path.of(JvmCommand.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  public JvmCommand adapter(String options) {
    return agent(Jars.adapter(), options);
  }

  public JvmCommand dummy(String options) {
    return agent(Jars.dummy(), options);
  }

  /** Puts libshunt.so under it, to which a JVM without an agent is a program like any other. */
  public JvmCommand preload(String options) {
    environment.putAll(Library.variables(sandbox, options));
    return this;
  }

  public JvmCommand agent(Path jar, String options) {
    return flags("-javaagent:" + jar + (options.isEmpty() ? "" : "=" + options));
  }

  public JvmCommand flags(String... jvmFlags) {
    flags.addAll(List.of(jvmFlags));
    return this;
  }

  public JvmCommand trusting(Path keyStore) {
    return flags(
        "-Djavax.net.ssl.trustStore=" + keyStore,
        "-Djavax.net.ssl.trustStorePassword=" + Sandbox.KEY_STORE_PASSWORD);
  }

  public JvmCommand env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Adds this module's dependencies whose file names start with {@code prefix}. */
  public JvmCommand libraries(String prefix) {
    List<String> jars =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> new File(entry).getName().startsWith(prefix))
            .toList();
    if (jars.isEmpty()) {
      throw new IllegalArgumentException("no dependency is named " + prefix + "*");
    }
    classPath.addAll(jars);
    return this;
  }

  public JvmCommand library(Path jar) {
    classPath.add(jar.toString());
    return this;
  }

  /** Adds a copy of Netty: {@code 4.2}, {@code 4.1}, or {@code old} for one that no hook fits. */
  public JvmCommand netty(String copy) {
    if (copy.equals("4.2")) {
      return libraries("netty-");
    }
    classPath.add(nettyFolder(copy).resolve("*").toString());
    return this;
  }

  public static Path nettyFolder(String copy) {
    return testClasses().resolveSibling("netty-" + copy);
  }

  /** Loads this module's classes from a copy. */
  public JvmCommand classesFrom(Path folder) {
    classPath.set(0, folder.toString());
    return this;
  }

  /** Replaces the whole class path. */
  JvmCommand classPath(List<Path> entries) {
    classPath.clear();
    entries.forEach(entry -> classPath.add(entry.toString()));
    return this;
  }

  /** Starts {@code java} through another command, such as {@code taskset}. */
  public JvmCommand under(List<String> command) {
    wrapper.addAll(command);
    return this;
  }

  /** Runs on another JDK than the other tests' one. */
  public JvmCommand on(Path javaHome) {
    java = javaHome.resolve("bin/java").toString();
    return this;
  }

  public Jvm start() throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.add(java);
    command.addAll(flags);
    command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath)));
    command.addAll(program);
    ProcessBuilder builder = new ProcessBuilder(command);
    Sandbox.clearSettings(builder);
    builder.environment().putAll(environment);
    return sandbox.start(builder);
  }

  /** Starts the JVM and requires it to exit with status 0. */
  public Jvm run() throws IOException, InterruptedException {
    return start().awaitSuccess();
  }
}
