package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.hardship.Greeter;
import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.program.Wire;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A connection whose first bytes need TCP goes back to it, and the application never knows. */
class RedirectOpeningIT extends Forking {
  private static final String TLS_HELLO = "1603010002aabb";
  private static final String MYSQL_GREETING = "060000000a392e362e00";
  private static final String ANSWER = "0001020304";

  @AutoClose("shutdownNow")
  private final ExecutorService servers = Executors.newCachedThreadPool();

  @AutoClose private ServerSocketChannel tcp;
  @AutoClose private ServerSocketChannel unix;
  private String rule;

  @BeforeEach
  void listen() throws IOException {
    Path path = sandbox.workDir().resolve("socket");
    tcp = ServerSocketChannel.open().bind(Wire.loopback(0));
    unix =
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
            .bind(UnixDomainSocketAddress.of(path));
    rule = "redirect=" + tcp.socket().getLocalPort() + ":" + path;
  }

  @ParameterizedTest
  @ValueSource(strings = {"socket", "blocking", "selector", "asynchronous", "epoll"})
  void aClientThatBeginsWithTls(String api) throws Exception {
    Future<String> onUnix = serve(unix, Integer.MAX_VALUE, "", 1);
    Future<String> onTcp = serve(tcp, TLS_HELLO.length() / 2, ANSWER, 2);

    Jvm jvm = greeter(api, TLS_HELLO).adapter(rule + ",log=info").run();

    assertOnTcpWithOneWarning(jvm, "TLS");
    assertThat(onTcp.get()).isEqualTo(TLS_HELLO + TLS_HELLO);
    assertThat(onUnix.get()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "socket,",
    "blocking,",
    "selector,",
    "asynchronous,",
    "epoll,",
    "selector,short-read:rate=1:max=1"
  })
  void aServerThatGreetsLikeMySql(String api, String faults) throws Exception {
    var unused = serve(unix, 0, MYSQL_GREETING, 1);
    unused = serve(tcp, 0, ANSWER, 2);

    Jvm jvm =
        greeter(api)
            .adapter(rule + ",log=info" + (faults == null ? "" : ",faults=" + faults))
            .run();

    assertOnTcpWithOneWarning(jvm, "MySQL");
  }

  @Test
  void anotherServerThatSpeaksFirstStaysRedirected() throws Exception {
    var unused = serve(unix, 0, ANSWER, 2);

    Jvm jvm = greeter("blocking").adapter(rule + ",log=info").run();

    assertThat(jvm.stdout()).hasSize(2).containsOnly("5 bytes, then the end");
    assertThat(jvm.connections())
        .hasSize(2)
        .allMatch(report -> report.reason().equals("redirected") && report.received() == 5);
  }

  private static void assertOnTcpWithOneWarning(Jvm jvm, String cause) {
    assertThat(jvm.stdout()).hasSize(2).containsOnly("5 bytes, then the end");
    assertThat(jvm.warnings()).singleElement().asString().contains(cause).endsWith("using TCP");
    assertThat(jvm.connections())
        .hasSize(2)
        .allMatch(report -> report.received() == 5)
        .extracting(ConnectionReport::reason)
        .containsOnlyOnce("needs-tcp")
        .doesNotContain("redirected");
  }

  private JvmCommand greeter(String api, String... first) {
    Object[] arguments =
        Stream.concat(Stream.of(api, tcp.socket().getLocalPort()), Stream.of(first)).toArray();
    return sandbox
        .java(Greeter.class, arguments)
        .netty("4.1")
        .flags("-Dio.netty.machineId=02:00:00:00:00:01");
  }

  /** Gives each client the answer after so many bytes, and returns all that they sent. */
  private Future<String> serve(
      ServerSocketChannel listener, int awaited, String answer, int clients) {
    return servers.submit(
        () -> {
          StringBuilder received = new StringBuilder();
          for (int i = 0; i < clients; i++) {
            try (SocketChannel channel = listener.accept()) {
              received.append(
                  HexFormat.of().formatHex(Channels.newInputStream(channel).readNBytes(awaited)));
              Channels.newOutputStream(channel).write(HexFormat.of().parseHex(answer));
            }
          }
          return received.toString();
        });
  }
}
