package dev.shunt.cli.launch;

import dev.shunt.analysis.Trouble;
import dev.shunt.core.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/** An agent, or the library, that {@code shunt.jar} carries. */
public enum AgentJar {
  ADAPTER("adapter", ".jar", "=:"),
  DUMMY("dummy", ".jar", "=:"),
  LIBRARY("libshunt", ".so", " :");

  private static final int STICKY = 01000;
  private static final int WRITABLE_BY_OTHERS = 0022;

  private final String stem;
  private final String suffix;

  /** What its path may not hold, as the flag or the variable that names it would end there. */
  private final String separators;

  AgentJar(String stem, String suffix, String separators) {
    this.stem = stem;
    this.suffix = suffix;
    this.separators = separators;
  }

  /** Prefers the archive's own file, which programs that change their user can read too. */
  Path installedOrUnpacked() throws IOException {
    Path installed =
        Path.of(System.getProperty("java.class.path"))
            .toAbsolutePath()
            .normalize()
            .resolveSibling(stem + suffix);
    boolean isOwn =
        Files.isRegularFile(installed)
            && canBeNamed(installed)
            && Arrays.equals(Files.readAllBytes(installed), read());
    return isOwn ? installed : unpack();
  }

  private boolean canBeNamed(Path path) {
    return path.toString().chars().noneMatch(letter -> separators.indexOf(letter) >= 0);
  }

  /** Returns a copy that no other user can replace. It stays, as JVMs may outlive this command. */
  public Path unpack() throws IOException {
    byte[] jar = read();
    List<String> refusals = new ArrayList<>();
    for (Path folder : candidateFolders()) {
      try {
        return place(jar, privateFolder(folder));
      } catch (IOException unusable) {
        refusals.add(folder + ": " + Text.causeOf(unusable));
      }
    }
    throw new Trouble(
        "no safe place for the agent (" + String.join("; ", refusals) + "); set XDG_CACHE_HOME");
  }

  static int ownerOf(Path path) throws IOException {
    return (Integer) Files.getAttribute(path, "unix:uid");
  }

  static int thisUser() throws IOException {
    return ownerOf(Path.of("/proc/self"));
  }

  private byte[] read() throws IOException {
    try (InputStream in = AgentJar.class.getResourceAsStream(stem + suffix)) {
      if (in == null) {
        throw new Trouble(
            "this build of shunt does not carry "
                + stem
                + suffix
                + (this == LIBRARY ? ": build it again with a C compiler" : ""));
      }
      return in.readAllBytes();
    }
  }

  private Path place(byte[] jar, Path folder) throws IOException {
    CRC32C version = new CRC32C();
    version.update(jar);
    Path target = folder.resolve(stem + "-" + Long.toHexString(version.getValue()) + suffix);
    if (!Files.isRegularFile(target, LinkOption.NOFOLLOW_LINKS)
        || !Arrays.equals(Files.readAllBytes(target), jar)) {
      Path draft = Files.createTempFile(folder, stem, null);
      try {
        Files.move(Files.write(draft, jar), target, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    }
    return target;
  }

  private static List<Path> candidateFolders() throws IOException {
    String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    Path usual =
        cache.isEmpty()
            ? Path.of(System.getenv().getOrDefault("HOME", ""), ".cache")
            : Path.of(cache);
    Path temporary =
        Path.of(
            System.getProperty("java.io.tmpdir"),
            "shunt-agents-" + Integer.toUnsignedString(thisUser()));
    return usual.isAbsolute() ? List.of(usual.resolve("shunt"), temporary) : List.of(temporary);
  }

  private Path privateFolder(Path wanted) throws IOException {
    if (!Files.isDirectory(wanted)) {
      Files.createDirectories(
          wanted,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
    Path folder = wanted.toRealPath();
    if (!canBeNamed(folder)) {
      throw new IOException(
          (this == LIBRARY ? "LD_PRELOAD" : "-javaagent")
              + " cannot take a path with '"
              + separators.charAt(0)
              + "' or ':'");
    }
    for (Path step = folder; step != null; step = step.getParent()) {
      boolean isParent = !step.equals(folder);
      int mode = (Integer) Files.getAttribute(step, "unix:mode");
      if (ownerOf(step) != thisUser() && !(isParent && ownerOf(step) == ownerOf(Path.of("/")))) {
        throw new IOException(step + " belongs to another user");
      }
      if ((mode & WRITABLE_BY_OTHERS) != 0 && !(isParent && (mode & STICKY) != 0)) {
        throw new IOException("other users can write to " + step);
      }
    }
    return folder;
  }
}
