package dev.shunt.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jdk;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.program.Talk;
import dev.shunt.it.program.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Where shared memory cannot be used safely, connections work over TCP with at most one warning.
 */
class FallbackIT extends Forking {
  private static final long UID = new UnixSystem().getUid();
  private static final int NOBODY = 65534;

  @Test
  void missingShmDirUntilTheFolderInTheWarningIsMade() throws Exception {
    Path missing = sandbox.shmDir().resolve("missing");
    JvmCommand talks = severalTalks().adapter(REPORTING + ",shm-dir=" + missing);
    Jvm before = talks.run();
    assertOnTcp(before, "no-shm-dir");
    assertThat(before.warnings()).singleElement().asString().contains(missing.toString());
    assertThat(missing).doesNotExist();

    Files.createDirectory(missing);
    assertOnRing(talks.run());
  }

  @Test
  void shmDirIsAFile() throws Exception {
    Path file = Files.createFile(sandbox.shmDir().resolve("file"));
    assertOnTcp(severalTalks().adapter(REPORTING + ",shm-dir=" + file).run(), "no-shm-dir");
  }

  @Test
  void readOnlyShmDir() throws Exception {
    assertOnTcp(onTmpfs("ro", "true"), "no-shm-dir");
  }

  @Test
  void shmDirTooSmallForARing() throws Exception {
    assertOnTcp(onTmpfs("size=64k", "true"), "no-room");
  }

  @Test
  void fullShmDir() throws Exception {
    assertOnTcp(onTmpfs("size=4m", "head -c 4194304 /dev/zero >\"$0/filler\""), "no-room");
  }

  /** Shows that the mount alone is not what keeps the tests above on TCP. */
  @Test
  void aRoomyTmpfsIsUsed() throws Exception {
    assertOnRing(onTmpfs("size=32m", "true"));
  }

  @Test
  void folderOfAnotherOwner() throws Exception {
    assumeTrue(UID == 0, "only root can give a folder away");
    Path folder = createFolder(userFolder(), "rwx------");
    Files.setAttribute(folder, "unix:uid", NOBODY);
    assertShuns(folder);
  }

  @Test
  void folderThatOthersCanEnter() throws Exception {
    assertShuns(createFolder(userFolder(), "rwxrwxrwx"));
  }

  @Test
  void folderThatIsALink() throws Exception {
    Path target = createFolder(sandbox.shmDir().resolve("target"), "rwx------");
    Files.createSymbolicLink(userFolder(), target);
    assertShuns(target);
  }

  @Test
  void aTmpfsWithoutALimitIsNotFull() throws Exception {
    assertOnRing(onTmpfs("size=0", "true"));
  }

  @Test
  void theFolderThatTheAgentMakesIsPrivate() throws Exception {
    assertOnRing(talk().adapter(REPORTING).run());
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(userFolder())))
        .isEqualTo("rwx------");
  }

  @Test
  void peerOfAnotherUser() throws Exception {
    List<String> asNobody =
        List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups");
    assumeTrue(works(asNobody, Jdk.tool("java"), "-version"), "cannot run Java as another user");
    Files.setAttribute(sandbox.shmDir(), "unix:mode", 01777);
    Files.setAttribute(sandbox.workDir(), "unix:mode", 0755);
    Path jar = copyForEveryone(Jars.adapter());
    Path classes = copyForEveryone(JvmCommand.testClasses());

    for (Jvm jvm :
        talk(
            server -> server.adapter(REPORTING),
            client -> client.agent(jar, REPORTING).classesFrom(classes).under(asNobody))) {
      assertOnTcp(jvm, "no-answer");
    }
    assertThat(sandbox.shmFiles()).isEmpty();
  }

  @Test
  void peerWithAnotherShmDir() throws Exception {
    Path other = Files.createDirectory(sandbox.shmDir().resolve("other"));
    for (Jvm jvm :
        talk(
            server -> server.adapter(REPORTING),
            client -> client.adapter(REPORTING + ",shm-dir=" + other))) {
      assertOnTcp(jvm, "no-answer");
    }
    assertThat(sandbox.shmFiles()).isEmpty();
  }

  /** As on two hosts that share a folder. */
  @Test
  void peerWithAnotherBootId() throws Exception {
    List<String> otherKernel = withBoot("11111111");
    assumeTrue(works(otherKernel, "true"), "cannot mount in a private namespace");
    List<String> thisKernel = withBoot("22222222");
    for (Jvm jvm :
        talk(
            server -> server.adapter(REPORTING).under(otherKernel),
            client -> client.adapter(REPORTING).under(thisKernel))) {
      assertOnTcp(jvm, "no-answer", "ambiguous-address");
    }
  }

  /** As under systemd's {@code ProcSubset=pid}. */
  @Test
  void aProcWithNothingButProcessesStillPairs() throws Exception {
    String script = "mount -t proc -o subset=pid proc /proc && exec \"$@\"";
    List<String> subset =
        List.of("unshare", "-r", "--mount", "--pid", "--kill-child", "sh", "-c", script, "sh");
    assumeTrue(works(subset, "true"), "cannot mount such a /proc");

    talk(
            server -> server.adapter(REPORTING).under(subset),
            client -> client.adapter(REPORTING).under(List.of("unshare", "--map-root-user")))
        .forEach(Forking::assertOnRing);
  }

  private List<String> withBoot(String bootId) throws IOException {
    Path file = Files.writeString(sandbox.workDir().resolve(bootId), bootId);
    String script = "mount --bind \"$0\" /proc/sys/kernel/random/boot_id && exec \"$@\"";
    return List.of("unshare", "--map-root-user", "--mount", "sh", "-c", script, file.toString());
  }

  @Test
  void anotherPlatform() throws Exception {
    // JDK 17 for Linux opens no socket when told that it runs on macOS.
    Jvm jvm = severalTalks().flags("-Dos.name=FreeBSD").adapter(REPORTING).run();
    assertNoRing(jvm);
    assertThat(jvm.warnings()).hasSize(1);
    assertThat(sandbox.shmDir()).isEmptyDirectory();
  }

  @Test
  void aJdkThatMissesAHook() throws Exception {
    String patch =
        renaming(
            "setEventOps",
            "setEventSet",
            "sun/nio/ch/SelectionKeyImpl",
            "sun/nio/ch/SelectorImpl",
            "sun/nio/ch/EPollSelectorImpl",
            "sun/nio/ch/PollSelectorImpl");

    Jvm jvm = severalTalks().flags(patch).adapter(REPORTING).run();
    assertOnTcp(jvm, "unsupported-jvm");
    assertThat(jvm.warnings()).singleElement().asString().contains("setEventOps");
    assertThat(severalTalks().flags(patch).dummy("print=false").run().warnings())
        .singleElement()
        .asString()
        .contains("setEventOps");
  }

  @Test
  void aJdkThatLacksWhatTheAgentItselfCalls() throws Exception {
    String patch =
        renaming(
            "setUninterruptible",
            "setUnInterruptible",
            "sun/nio/ch/FileChannelImpl",
            "java/nio/file/spi/FileSystemProvider");

    Jvm jvm = severalTalks().flags(patch).adapter(REPORTING + ",faults=delay").run();
    assertNoRing(jvm);
    assertThat(jvm.warnings()).singleElement().asString().contains("setUninterruptible");
  }

  /** The flag for a JDK that works as before, but in which an internal method is renamed. */
  private String renaming(String method, String newName, String... users) throws IOException {
    Path patch = sandbox.workDir().resolve("patch");
    for (String user : users) {
      String name = user + ".class";
      Files.createDirectories(patch.resolve(name).getParent());
      String original = new String(Jdk.baseClass(name), ISO_8859_1);
      Files.writeString(patch.resolve(name), original.replace(method, newName), ISO_8859_1);
    }
    return "--patch-module=java.base=" + patch;
  }

  /** Several connections, so that a warning for each would show. */
  private JvmCommand severalTalks() {
    return sandbox.java(Talk.class, Wire.WARM_UP_ROUNDS, 3);
  }

  private Path userFolder() {
    return sandbox.shmDir().resolve("shunt-" + UID);
  }

  private void assertShuns(Path folder) throws Exception {
    var untouched = Files.getLastModifiedTime(folder);
    assertOnTcp(severalTalks().adapter(REPORTING).run(), "no-shm-dir");
    assertThat(Files.getLastModifiedTime(folder)).as("last change inside").isEqualTo(untouched);
  }

  /** Runs with a tmpfs over {@code shm-dir}, in a mount namespace that ends with the JVM. */
  private Jvm onTmpfs(String mountOptions, String preparation) throws Exception {
    String script =
        "mount -t tmpfs -o " + mountOptions + " tmpfs \"$0\" && " + preparation + " && exec \"$@\"";
    List<String> mounted =
        List.of(
            "unshare",
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            script,
            sandbox.shmDir().toString());
    assumeTrue(works(mounted, "true"), "cannot mount a tmpfs in a private namespace");
    return severalTalks().adapter(REPORTING).under(mounted).run();
  }

  private static boolean works(List<String> wrapper, String... command)
      throws InterruptedException {
    List<String> whole = new ArrayList<>(wrapper);
    whole.addAll(List.of(command));
    try {
      return new ProcessBuilder(whole).start().waitFor() == 0;
    } catch (IOException notInstalled) {
      return false;
    }
  }

  private static Path createFolder(Path folder, String mode) throws IOException {
    Files.createDirectory(folder);
    return Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString(mode));
  }

  private Path copyForEveryone(Path source) throws IOException {
    Path copy = sandbox.workDir().resolve(source.getFileName());
    try (Stream<Path> all = Files.walk(source)) {
      for (Path path : all.toList()) {
        Path target = Files.copy(path, copy.resolve(source.relativize(path)));
        Files.setAttribute(target, "unix:mode", 0755);
      }
    }
    return copy;
  }
}
