package dev.shunt.core.shm.pairing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.TcpSocket;
import dev.shunt.core.fake.FakeMemory;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Port 8080 has an IPv4 client whose mirror is an IPv6 socket, and 9090 one that NAT renumbered.
 */
class PortTranslationTest {
  private static final String TCP =
      """
        sl  local_address rem_address   st
         0: 0100007F:1770 0100007F:1F90 01
         1: 0100007F:2382 0100007F:1771 01
         2: 0100007F:1F90 0100007F:1772 06
         3: 0100007F:1F90 010200C0:1773 01
      """;
  private static final String TCP6 =
      """
        sl  local_address remote_address st
         0: 0000000000000000FFFF00000100007F:1F90 0000000000000000FFFF00000100007F:1770 01
      """;

  @TempDir Path proc;

  @Test
  void onlyThePortWithAnUnmirroredSocketIsRefused() throws IOException {
    PortTranslation translation = translation("2", false);

    assertThat(mayAffect(translation, 6000, 8080)).isFalse();
    assertThat(mayAffect(translation, 6000, 9090)).isTrue();
    assertThat(mayAffect(translation, 9090, 6000)).isTrue();
  }

  @Test
  void withoutConnectionTrackingThereIsNoNat() throws IOException {
    assertThat(mayAffect(translation("0", false), 6000, 9090)).isFalse();
  }

  @Test
  void aTableServesTheConnectionsThatAreOlderThanIt() throws IOException {
    PortTranslation translation = translation("2", true);
    long connectedBy = System.nanoTime();
    assertThat(translation.catchUpWith(connectedBy)).isTrue();
    Files.delete(proc.resolve("self/net/tcp"));

    assertThat(translation.catchUpWith(connectedBy)).isTrue();
    assertThat(translation.mayAffect(socket(6000, 9090))).isTrue();
  }

  @Test
  void aNewerConnectionGetsANewerTable() throws IOException {
    PortTranslation translation = translation("2", false);
    assertThat(mayAffect(translation, 6000, 9090)).isTrue();
    Files.delete(proc.resolve("self/net/tcp"));

    assertThat(mayAffect(translation, 6000, 9090)).isFalse();
  }

  @Test
  @Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aSlowTableHoldsUpOnlyTheThreadThatReadsIt() throws Exception {
    PortTranslation translation = translation("2", false);
    Path table = proc.resolve("self/net/tcp");
    Files.delete(table);
    Files.delete(proc.resolve("self/net/tcp6"));
    assertThat(new ProcessBuilder("mkfifo", table.toString()).start().waitFor()).isZero();
    Thread first = new Thread(new FutureTask<>(() -> translation.catchUpWith(System.nanoTime())));
    first.start();
    // It stays in the opening of the pipe until that has a writer.
    while (!Arrays.toString(first.getStackTrace()).matches(".*open0.*findUnmirrored.*")) {
      Thread.onSpinWait();
    }

    assertThat(translation.catchUpWith(System.nanoTime())).isFalse();
    assertThat(translation.mayAffect(socket(6000, 9090))).isFalse();
    Files.newOutputStream(table).close();
    first.join();
  }

  private PortTranslation translation(String tracked, boolean patient) throws IOException {
    Path netfilter = Files.createDirectories(proc.resolve("sys/net/netfilter"));
    Files.writeString(netfilter.resolve("nf_conntrack_count"), tracked + "\n");
    Path net = Files.createDirectories(proc.resolve("self/net"));
    Files.writeString(net.resolve("tcp"), TCP);
    Files.writeString(net.resolve("tcp6"), TCP6);
    return new PortTranslation(proc.toString(), patient);
  }

  private static boolean mayAffect(PortTranslation translation, int local, int peer)
      throws IOException {
    assertThat(translation.catchUpWith(System.nanoTime())).isTrue();
    return translation.mayAffect(socket(local, peer));
  }

  private static TcpSocket socket(int localPort, int peerPort) {
    TcpSocket socket = new TcpSocket(new FileDescriptor(), 0, new FakeMemory());
    socket.setLocal(new InetSocketAddress(InetAddress.getLoopbackAddress(), localPort));
    socket.setPeer(new InetSocketAddress(InetAddress.getLoopbackAddress(), peerPort));
    return socket;
  }
}
