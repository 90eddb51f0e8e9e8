package dev.shunt.it.applications;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jdk;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Sandbox;
import dev.shunt.it.harness.Tool;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The site that every web server offers from a sandbox's working directory, and its visitors. */
final class WebSite {
  static final int FILE_BYTES = 8_000_003;

  private static final int GREETINGS = 500;
  private static final int MANY_GREETINGS = 10_000;
  private static final List<String> CLIENTS = List.of("HttpURLConnection", "java.net.http");
  private static final String KEY_STORE = "keys.p12";
  private static final String PASSWORD = "password";

  private final Sandbox sandbox;
  private final Path folder;
  private final Path file;
  private final List<String> trust = new ArrayList<>();

  WebSite(Sandbox sandbox) throws IOException {
    this.sandbox = sandbox;
    folder = sandbox.workDir();
    Files.createDirectory(folder.resolve("uploads"));
    file =
        RandomFile.write(
            Files.createDirectory(folder.resolve("files")).resolve("large"), FILE_BYTES);
  }

  /** Generates a certificate, which makes the server listen for TLS too. */
  WebSite withTls() throws IOException, InterruptedException {
    String arguments =
        "-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -keystore %s -storepass %s"
            .formatted(KEY_STORE, PASSWORD);
    new Tool(Path.of(Jdk.tool("keytool"))).run(sandbox, List.of(arguments.split(" ")));
    trust.add("-Djavax.net.ssl.trustStore=" + KEY_STORE);
    trust.add("-Djavax.net.ssl.trustStorePassword=" + PASSWORD);
    return this;
  }

  /** Lets each client visit each address of a server, checks every byte, and stops the server. */
  List<Visit> visit(Jvm server, String options) throws IOException, InterruptedException {
    List<URI> addresses =
        Stream.of(server.awaitLine("listening ").split(" ")).map(URI::create).toList();
    assertThat(addresses).hasSize(trust.isEmpty() ? 1 : 2);
    List<Visit> visits = new ArrayList<>();
    for (String client : CLIENTS) {
      Jvm jvm = visitor(client, GREETINGS, addresses).adapter(options).run();
      assertThat(jvm.warnings()).as("%s", jvm).isEmpty();
      for (URI address : addresses) {
        assertBytesArrived(client + "-" + address.getScheme());
        visits.add(Visit.of(client, address, jvm.connections()));
      }
    }
    server.send("");
    server.awaitSuccess();
    return visits;
  }

  /** The share on the ring of many small requests, to a server that closes after each hundred. */
  double shareOfGreetings(Jvm server, String options) throws IOException, InterruptedException {
    URI address = URI.create(server.awaitLine("listening ").split(" ", -1)[0]);
    Jvm client = visitor(CLIENTS.get(0), MANY_GREETINGS, List.of(address)).adapter(options).run();
    List<ConnectionReport> greetings =
        client.connections().stream().filter(c -> c.sent() + c.received() < FILE_BYTES).toList();
    assertThat(greetings).hasSizeGreaterThanOrEqualTo(MANY_GREETINGS / 100);
    return Traffic.bothWays(greetings).ringShare();
  }

  private JvmCommand visitor(String client, int greetings, List<URI> addresses) {
    List<Object> arguments = new ArrayList<>(List.of(client, greetings, file.getFileName()));
    arguments.addAll(addresses);
    return new Application("http")
        .java(sandbox, "dev.shunt.apps.http.Visit", arguments.toArray())
        .flags(trust.toArray(String[]::new));
  }

  private void assertBytesArrived(String name) throws IOException {
    assertThat(Files.readString(folder.resolve(name + ".greetings")))
        .isEqualTo(
            IntStream.range(0, GREETINGS).mapToObj(i -> "Hello, " + i + "!\n").collect(joining()));
    RandomFile.assertCopy(file, folder.resolve(name + ".download"));
    RandomFile.assertCopy(file, folder.resolve("uploads/" + name + ".upload"));
  }
}
