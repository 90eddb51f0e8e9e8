package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Diagnosis;
import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Tool;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code explain} finds nothing in healthy applications, from all their ends or from one alone. */
class HealthyIT extends Serving {
  private static final String TRACED = "payload=4k,trace=t";
  private static final String BRIEF = "-XX:TieredStopAtLevel=1";

  /** Longer than a request may go unanswered. */
  private static final long IDLE_MILLIS = 2000;

  private final List<Jvm> traced = new ArrayList<>();

  @ParameterizedTest
  @CsvSource({
    "jetty,jetty.JettyServer",
    "tomcat,tomcat.TomcatServer",
    "spring-mvc,",
    "spring-webflux,"
  })
  void aWebServer(String module, String main) throws Exception {
    Application application = new Application(module);
    WebSite site = new WebSite(sandbox);
    JvmCommand server =
        main == null
            ? sandbox.javaJar(application.jar().resolveSibling("app-fat.jar"))
            : application.java(sandbox, "dev.shunt.apps." + main, "Nio");
    site.visit(start(server.flags("-Djava.io.tmpdir=" + sandbox.workDir())), TRACED + ",log=info");
    assertHealthy();
  }

  @Test
  void grpc() throws Exception {
    Path small = RandomFile.write(sandbox.workDir().resolve("small"), 50_000);
    Path large = RandomFile.write(sandbox.workDir().resolve("large"), 8_000_000);
    start("grpc", "EchoClient", start("grpc", "EchoServer").awaitLine("port "), small, large)
        .awaitSuccess();
    assertHealthyWhenIdle();
  }

  @Test
  void aPlainEcho() throws Exception {
    start("agents", "EchoClient", start("agents", "EchoServer").awaitLine("port ")).awaitSuccess();
    assertHealthy();
  }

  @Test
  void kafka() throws Exception {
    String port = start("kafka", "Node").awaitLine("port ");
    start("kafka", "Receiver", port, Integer.MAX_VALUE, 1000);
    start("kafka", "Sender", port, 20_000, 1000).awaitSuccess();
    assertHealthyWhenIdle();
  }

  @Test
  void spark() throws Exception {
    String agent =
        "-javaagent:" + Jars.dummy() + "=payload=4k,trace=" + sandbox.workDir().resolve("t");
    new Application("spark")
        .java(sandbox, "dev.shunt.apps.spark.Cluster", agent, BRIEF)
        .start()
        .deadline(Duration.ofMinutes(4))
        .awaitSuccess();
    assertHealthy();
  }

  @ParameterizedTest
  @CsvSource({"postgres, psql, pgjdbc", "redis, redis-server, jedis lettuce"})
  void aDatabasesClients(String kind, String program, String libraries) throws Exception {
    Tool.require(program);
    Jvm server =
        new Application("databases").java(sandbox, "dev.shunt.apps.databases.Main", kind).start();
    String port = server.awaitLine("rule ").split(":", -1)[0];
    List<Jvm> clients = new ArrayList<>();
    for (String library : libraries.split(" ", -1)) {
      Jvm client = start("databases", "Main", library, port);
      client.awaitLine("answered ");
      assertThat(Diagnosis.of(sandbox, "t").findings()).isEmpty();
      client.send("idle");
      client.awaitLine("idle");
      clients.add(client);
    }
    assertHealthyWhenIdle();
    clients.forEach(Jvm::kill);
    server.send("");
    server.awaitSuccess();
  }

  private Jvm start(String module, String main, Object... arguments) throws IOException {
    return start(
        new Application(module).java(sandbox, "dev.shunt.apps." + module + "." + main, arguments));
  }

  private Jvm start(JvmCommand command) throws IOException {
    traced.add(command.flags(BRIEF).adapter(TRACED).start().deadline(Duration.ofMinutes(3)));
    return traced.get(traced.size() - 1);
  }

  private void assertHealthyWhenIdle() throws Exception {
    Thread.sleep(IDLE_MILLIS);
    assertHealthy();
    List<Object> lateLook = new ArrayList<>(List.of("--for=1500ms"));
    for (Jvm jvm : traced.stream().filter(Jvm::isAlive).toList()) {
      sandbox.shunt("detach", jvm.pid()).run();
      lateLook.add(jvm.pid());
    }
    assertThat(Diagnosis.of(sandbox, lateLook.toArray()).findings()).as("attached late").isEmpty();
  }

  private void assertHealthy() throws Exception {
    assertThat(sandbox.shunt("show", "--summary", "t").run().stdout())
        .anyMatch(line -> line.contains(" requests, "));
    assertThat(Diagnosis.of(sandbox, "t").findings()).isEmpty();
    for (File file : sandbox.workDir().resolve("t").toFile().listFiles()) {
      assertThat(Diagnosis.of(sandbox, file).findings()).as("%s", file).isEmpty();
    }
  }
}
