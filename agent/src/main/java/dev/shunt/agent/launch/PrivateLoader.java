package dev.shunt.agent.launch;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Loads the agent and its libraries from names in the jar that no other loader or scanner reads. It
 * sees the JDK and nothing of the application.
 */
final class PrivateLoader extends ClassLoader {
  private static final String PREFIX = "shunt-private/";
  private static final String SUFFIX = ".data";

  /** These give the decoders' Netty nothing that it needs, and a JVM may warn of their use. */
  private static final String[] HIDDEN = {"sun.misc.", "jdk.jfr.", "java.lang.foreign."};

  static {
    registerAsParallelCapable();
  }

  private final ZipFile jar;
  private final ProtectionDomain domain;

  /**
   * Libraries lie in nested archives: every JVM reads the jar's index as it starts, and few need
   * them.
   */
  private final Map<String, Map<String, byte[]>> archives = new HashMap<>();

  PrivateLoader(File jar, ProtectionDomain domain) throws IOException {
    super("shunt", getPlatformClassLoader());
    this.jar = new ZipFile(jar);
    this.domain = domain;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    for (String hidden : HIDDEN) {
      if (name.startsWith(hidden)) {
        throw new ClassNotFoundException(name);
      }
    }
    if (!name.startsWith("dev.shunt.") && !name.startsWith("net.bytebuddy.")) {
      return super.loadClass(name, resolve);
    }
    // Asking the parent first would cost an exception for each class at start-up.
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    try {
      byte[] bytes = read(name.replace('.', '/') + ".class");
      if (bytes == null) {
        throw new ClassNotFoundException(name);
      }
      return defineClass(name, bytes, 0, bytes.length, domain);
    } catch (IOException unreadable) {
      throw new ClassNotFoundException(name, unreadable);
    }
  }

  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    try {
      byte[] bytes = read(name);
      return bytes == null ? null : new ByteArrayInputStream(bytes);
    } catch (IOException unreadable) {
      return null;
    }
  }

  private byte @Nullable [] read(String name) throws IOException {
    ZipEntry entry = jar.getEntry(PREFIX + name + SUFFIX);
    if (entry == null) {
      boolean decodes = name.startsWith("io/netty/") || name.startsWith("dev/shunt/analysis/");
      return archive(decodes ? "decoders" : "libraries").get(name);
    }
    try (InputStream in = jar.getInputStream(entry)) {
      return in.readNBytes((int) entry.getSize());
    }
  }

  private synchronized Map<String, byte[]> archive(String name) throws IOException {
    Map<String, byte[]> files = archives.get(name);
    if (files == null) {
      files = new HashMap<>();
      try (ZipInputStream in =
          new ZipInputStream(jar.getInputStream(jar.getEntry(PREFIX + name + SUFFIX)))) {
        for (ZipEntry file = in.getNextEntry(); file != null; file = in.getNextEntry()) {
          files.put(file.getName(), in.readNBytes((int) file.getSize()));
        }
      }
      archives.put(name, files);
    }
    return files;
  }
}
