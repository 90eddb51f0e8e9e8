package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jdk;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Logins that a server treats differently on its Unix socket, against the real servers. */
class RedirectedLoginIT extends Serving {
  private final Path folder = sandbox.workDir();
  private final Path socket = folder.resolve("server.sock");
  private int port;

  @BeforeEach
  void choosePort() throws IOException {
    port = freePort();
  }

  @Test
  void mySqlAdmitsAPasswordWhileItsCacheIsCold() throws Exception {
    MySql.start(
        sandbox, port, "CREATE USER app IDENTIFIED WITH caching_sha2_password BY 'made-up';");

    assertLogsInOverTcp(login("mysql"), "MySQL");
  }

  @ParameterizedTest
  @ValueSource(strings = {"jedis", "lettuce"})
  void redisIsAskedForTls(String library) throws Exception {
    Tool.require("openssl")
        .run(
            sandbox,
            words(
                "req -x509 -nodes -newkey rsa:2048 -keyout key.pem -out cert.pem -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"));
    new Tool(Path.of(Jdk.tool("keytool")))
        .run(
            sandbox,
            words("-importcert -noprompt -file cert.pem -keystore trust.p12 -storepass made-up"));
    Jvm server =
        Tool.require("redis-server")
            .start(
                sandbox,
                words(
                    "--bind 127.0.0.1 --port 0 --tls-port %d --tls-cert-file cert.pem --tls-key-file key.pem --tls-auth-clients no --unixsocket %s"
                        .formatted(port, socket)));
    server.awaitLog("eady to accept");

    assertLogsInOverTcp(
        login(library)
            .flags(
                "-Djavax.net.ssl.trustStore=trust.p12",
                "-Djavax.net.ssl.trustStorePassword=made-up"),
        "TLS");
  }

  private JvmCommand login(String library) {
    return new Application("databases")
        .java(sandbox, "dev.shunt.apps.databases.Login", library, port)
        .flags("-XX:TieredStopAtLevel=1");
  }

  private void assertLogsInOverTcp(JvmCommand login, String cause) throws Exception {
    Jvm client = login.adapter("redirect=" + port + ":" + socket).run();

    assertThat(client.stdout()).contains("PONG");
    assertThat(client.warnings()).singleElement().asString().contains(cause, "using TCP");
  }

  private static List<String> words(String line) {
    return List.of(line.split(" ", -1));
  }
}
