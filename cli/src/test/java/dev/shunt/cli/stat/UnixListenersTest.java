package dev.shunt.cli.stat;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A server on port 5432, in a {@code /proc} of plain files. Its TCP socket has the inode 1. */
class UnixListenersTest {
  @TempDir Path root;

  @Test
  void aVisibleServerIsKnownByItsDescriptors() throws IOException {
    listen(0, "other.sock", "my server.sock");
    run(7, 1, 0, "redis-server", "socket:[1]", "socket:[11]");

    assertThat(hint()).contains(root.resolve("my server.sock").toString());
  }

  @Test
  void aSocketThatMayBeForSomethingElseIsNoHint() throws IOException {
    listen(0, "admin.sock");
    run(7, 1, 0, "haproxy", "socket:[1]", "socket:[10]");

    assertThat(hint()).isEmpty();
  }

  @Test
  void aJvmNeedsTheAgentAndNoRedirect() throws IOException {
    listen(0, ".java_pid5432");
    run(7, 1, 0, "java", "socket:[1]", "socket:[10]", "/opt/jdk/lib/modules");

    assertThat(hint()).isEmpty();
  }

  @Test
  void aHiddenServerIsKnownByItsAccountAndOfSeveralSocketsByItsPort() throws IOException {
    listen(account(), ".s.PGSQL.54321", ".s.PGSQL.5432");
    run(7, 1, account(), "postgres");
    run(8, 7, account(), "postgres");

    assertThat(hint()).contains(root.resolve(".s.PGSQL.5432").toString());
  }

  @ParameterizedTest
  @CsvSource({"1,redis-server", "7,stunnel"})
  void anAccountWithASecondServerGivesNoHint(int parent, String program) throws IOException {
    listen(account(), "redis.sock");
    run(7, 1, account(), "redis-server");
    assertThat(hint()).isPresent();

    run(8, parent, account(), program);

    assertThat(hint()).isEmpty();
  }

  @Test
  void aPathThatAnotherServerHasTakenOverIsNoHint() throws IOException {
    listen(0, "redis.sock", "redis.sock");
    run(7, 1, 0, "redis-server", "socket:[1]", "socket:[10]");

    assertThat(hint()).isEmpty();
  }

  @Test
  void aPortThatAnotherServerHasOnAnotherAddressGivesNoHint() throws IOException {
    listen(0, "redis.sock");
    run(7, 1, 0, "redis-server", "socket:[1]", "socket:[10]");
    run(8, 1, 0, "redis-server", "socket:[2]");
    Files.writeString(
        root.resolve("proc/self/net/tcp"),
        "  1: 0200007F:1538 00000000:0000 0A 0:0 00:0 00000000 0 0 2 1 0000 100\n",
        StandardOpenOption.APPEND);

    assertThat(hint()).isEmpty();
  }

  @Test
  void aGuessIsNoHint() throws IOException {
    listen(account(), "one.sock", "two.sock");
    run(7, 1, account(), "redis-server");

    assertThat(hint()).isEmpty();
  }

  private Optional<String> hint() {
    return new UnixListeners(root.resolve("proc")).besidePort(5432);
  }

  /** Root's servers are too many to tell apart, so root lends its files to another account. */
  private int account() throws IOException {
    int own = (Integer) Files.getAttribute(root, "unix:uid");
    return own == 0 ? 999 : own;
  }

  private void listen(int user, String... names) throws IOException {
    Path net = Files.createDirectories(root.resolve("proc/self/net"));
    Files.writeString(
        net.resolve("tcp"),
        "header\n  0: 0100007F:1538 00000000:0000 0A 0:0 00:0 00000000 "
            + user
            + " 0 1 1 0000 100\n");
    StringBuilder unix = new StringBuilder("header\n");
    for (int i = 0; i < names.length; i++) {
      Path file =
          Files.setAttribute(Files.writeString(root.resolve(names[i]), ""), "unix:uid", account());
      unix.append("0000: 00000002 00000000 00010000 0001 01    " + (10 + i) + " " + file + "\n");
    }
    Files.writeString(net.resolve("unix"), unix);
  }

  private void run(int pid, int parent, int user, String program, String... targets)
      throws IOException {
    Path descriptors = Files.createDirectories(root.resolve("proc/" + pid + "/fd"));
    Files.writeString(
        descriptors.resolveSibling("status"),
        "Name:\t%s\nPPid:\t%d\nUid:\t%d\t0\n".formatted(program, parent, user));
    for (int fd = 0; fd < targets.length; fd++) {
      Files.createSymbolicLink(descriptors.resolve("" + fd), Path.of(targets[fd]));
    }
  }
}
