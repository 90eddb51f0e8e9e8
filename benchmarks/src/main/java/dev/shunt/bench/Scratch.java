package dev.shunt.bench;

import dev.shunt.bench.work.ChildJvm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/**
 * Temporary directories, cgroups and namespaces. They go at exit, even by Ctrl-C, after any running
 * JVM.
 */
final class Scratch {
  private final Path root;
  private final List<Path> directories = new ArrayList<>();
  private final List<Cgroup> cgroups = new ArrayList<>();
  private final List<NatNamespace> namespaces = new ArrayList<>();

  private boolean exiting;

  Scratch() throws IOException {
    root = Files.createTempDirectory("shunt-benchmarks");
    Runtime.getRuntime().addShutdownHook(new Thread(this::removeAll));
  }

  synchronized Path newDirectory(boolean inMemory) throws IOException, InterruptedException {
    stayIfExiting();
    Path directory =
        inMemory
            ? Files.createTempDirectory(Path.of("/dev/shm"), "shunt-benchmarks")
            : Files.createTempDirectory(root, "round");
    directories.add(directory);
    return directory;
  }

  synchronized Cgroup newCgroup(Path parent, int percentOfOneCpu) throws IOException {
    Cgroup cgroup = Cgroup.create(parent, percentOfOneCpu);
    cgroups.add(cgroup);
    return cgroup;
  }

  synchronized NatNamespace newNatNamespace() throws IOException, Skipped {
    NatNamespace namespace = new NatNamespace();
    namespaces.add(namespace);
    return namespace;
  }

  /** Removes all that was made so far, whose processes must have ended. */
  synchronized void endRound() throws InterruptedException {
    stayIfExiting();
    removeRound();
  }

  /** After Ctrl-C the main thread runs on, and would begin rounds that nobody clears away. */
  private synchronized void stayIfExiting() throws InterruptedException {
    while (exiting) {
      wait();
    }
  }

  private void removeRound() {
    directories.forEach(directory -> remove(directory, Integer.MAX_VALUE));
    directories.clear();
    // A cgroup's files go with it.
    cgroups.forEach(cgroup -> remove(cgroup.directory(), 0));
    cgroups.clear();
    namespaces.forEach(NatNamespace::close);
    namespaces.clear();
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

  /** Returns a jar that holds this agent's one class. */
  Path packAgent(Class<?> agent) throws IOException {
    Path jar = root.resolve(agent.getSimpleName() + ".jar");
    if (Files.notExists(jar)) {
      Manifest manifest = new Manifest();
      manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
      manifest.getMainAttributes().putValue("Premain-Class", agent.getName());
      String resource = agent.getName().replace('.', '/') + ".class";
      try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
        out.putNextEntry(new JarEntry(resource));
        Files.copy(extract(resource), out);
      }
    }
    return jar;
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

  private synchronized void removeAll() {
    exiting = true;
    List<ProcessHandle> children = ProcessHandle.current().children().toList();
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    children.forEach(child -> child.onExit().join());
    removeRound();
    remove(root, Integer.MAX_VALUE);
  }

  private static void remove(Path directory, int depth) {
    try (Stream<Path> files = Files.walk(directory, depth)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      System.err.println("benchmarks: cannot remove " + directory + ": " + e);
    }
  }
}
