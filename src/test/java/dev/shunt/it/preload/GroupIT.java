package dev.shunt.it.preload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jdk;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Library;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Processes of different users, which only root can start. */
class GroupIT extends Echoing {
  private static final int GROUP = 61000;
  private static final int OTHER_GROUP = 61009;
  private static final int SERVER = 61001;
  private static final int CLIENT = 61002;
  private static final String IN_GROUP = EAGER + ",group=" + GROUP;

  private Path folder;

  @BeforeEach
  void openTheSandboxToAll() throws Exception {
    assumeTrue(new UnixSystem().getUid() == 0, "only root can start processes of other users");
    Files.setAttribute(sandbox.workDir(), "unix:mode", 0755);
    Files.setAttribute(sandbox.shmDir(), "unix:mode", 01777);
    assumeTrue(
        sandbox.program(as(SERVER, GROUP), Jdk.tool("java"), "-version").awaitExit() == 0,
        "other users cannot read this JDK");
    String echoes = Echoes.class.getName().replace('.', '/') + ".class";
    Files.createDirectories(sandbox.workDir().resolve(echoes).getParent());
    Files.copy(JvmCommand.testClasses().resolve(echoes), sandbox.workDir().resolve(echoes));
    Files.copy(Jars.adapter(), sandbox.workDir().resolve("adapter"));
    Files.copy(Library.path(), sandbox.workDir().resolve("library"));
    sandbox.program("chmod", "-R", "a+rX", sandbox.workDir()).awaitSuccess();
    folder = sandbox.shmDir().resolve("shunt-group-" + GROUP);
  }

  @ParameterizedTest
  @CsvSource({"library, adapter", "adapter, library"})
  void membersPair(String serverHas, String clientHas) throws Exception {
    talk(
        jvm -> with(jvm, serverHas, IN_GROUP).under(as(SERVER, GROUP)),
        jvm -> with(jvm, clientHas, IN_GROUP).under(as(CLIENT, GROUP)));

    assertThat(stat("--group", GROUP)).filteredOn(line -> line.contains("  pid ")).hasSize(2);
    assertThat(sandbox.shmFiles()).isNotEmpty();
    for (Path file : sandbox.shmFiles()) {
      assertThat(sandbox.program(as(CLIENT, OTHER_GROUP), "cat", file).awaitExit()).isNotZero();
    }
    assertThat(
            sandbox.program(as(CLIENT, OTHER_GROUP), "touch", folder.resolve("offer")).awaitExit())
        .isNotZero();
    finishOnTheRing();
  }

  @Test
  void isOffByDefault() throws Exception {
    talk(
        jvm -> with(jvm, "library", EAGER).under(as(SERVER, GROUP)),
        jvm -> with(jvm, "adapter", IN_GROUP).under(as(CLIENT, GROUP)));

    assertThat(finish())
        .extracting(ConnectionReport::reason)
        .containsExactly("no-answer", "no-answer");
  }

  @Test
  void anOutsiderCannotMakeTheFolder() throws Exception {
    talk(
        jvm -> with(jvm, "library", IN_GROUP).under(as(SERVER, OTHER_GROUP)),
        jvm -> with(jvm, "adapter", IN_GROUP).under(as(CLIENT, OTHER_GROUP)));

    assertRefused("Operation not permitted");
    assertThat(sandbox.shmDir()).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({"61009, 2770, belongs to another group", "61000, 2777, does not have mode 2770"})
  void aFolderThatOthersCanEnterIsRefused(int group, String mode, String flaw) throws Exception {
    Files.setAttribute(Files.createDirectory(folder), "unix:gid", group);
    Files.setAttribute(folder, "unix:mode", Integer.parseInt(mode, 8));
    talk(
        jvm -> with(jvm, "library", IN_GROUP).under(as(SERVER, GROUP)),
        jvm -> with(jvm, "adapter", IN_GROUP).under(as(CLIENT, GROUP)));

    assertRefused(flaw);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void anUnknownGroupStopsTheJvm() throws Exception {
    echoes("server").adapter("group=no-such-group").start().awaitRefusal("no group has that name");
  }

  private void assertRefused(String cause) throws Exception {
    assertThat(finish())
        .extracting(ConnectionReport::reason)
        .containsExactly("no-shm-dir", "no-shm-dir");
    assertThat(server.warnings()).singleElement().asString().contains(cause);
    assertThat(client.warnings()).singleElement().asString().contains(cause);
  }

  private JvmCommand with(JvmCommand jvm, String product, String options) {
    Path file = sandbox.workDir().resolve(product);
    jvm.classesFrom(sandbox.workDir());
    return product.equals("adapter")
        ? jvm.agent(file, options)
        : jvm.preload(options).env("LD_PRELOAD", file.toString());
  }

  /** Through env, as setpriv itself is still privileged when it looks the path up. */
  private static List<String> as(int user, int group) {
    return List.of("setpriv", "--reuid=" + user, "--regid=" + user, "--groups=" + group, "env");
  }
}
