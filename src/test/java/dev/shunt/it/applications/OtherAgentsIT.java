package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Another agent does its work in the same JVM, and the bytes still cross the ring. */
@Tag("heavy")
class OtherAgentsIT {
  private static final String SOCKET_EVENTS =
      """
      <configuration version="2.0">
        <event name="jdk.SocketRead"><setting name="enabled">true</setting></event>
        <event name="jdk.SocketWrite"><setting name="enabled">true</setting></event>
      </configuration>
      """;

  /** With no exporter, and no detector that would ask a cloud's metadata service. */
  private static final String[] SILENT_TELEMETRY = {
    "-Dotel.traces.exporter=none",
    "-Dotel.metrics.exporter=none",
    "-Dotel.logs.exporter=none",
    "-Dotel.resource.providers.aws.enabled=false",
    "-Dotel.resource.providers.azure.enabled=false",
    "-Dotel.resource.providers.gcp.enabled=false",
    "-Dotel.resource.providers.cloudfoundry.enabled=false",
    "-Dotel.java.enabled.resource.providers="
        + "io.opentelemetry.sdk.autoconfigure.EnvironmentResourceProvider"
  };

  enum Order {
    ADAPTER_FIRST,
    ADAPTER_LAST
  }

  @AutoClose final Sandbox sandbox = new Sandbox();
  private final Echo echo = new Echo(sandbox);

  @ParameterizedTest
  @EnumSource
  void jacocoMeasuresCoverage(Order order) throws Exception {
    echo.run(
        port ->
            both(
                echo.program("EchoClient", port),
                order,
                "org.jacoco.agent-runtime.jar",
                "destfile=coverage.exec"));

    assertThat(echo.program("Coverage", "coverage.exec").run().stdout())
        .contains("dev/shunt/apps/agents/EchoClient");
  }

  @ParameterizedTest
  @EnumSource
  void openTelemetryPropagatesATrace(Order order) throws Exception {
    Jvm client =
        echo.run(
            port ->
                both(echo.program("Traced", port), order, "opentelemetry-javaagent.jar", "")
                    .flags(SILENT_TELEMETRY));

    assertThat(client.stdout()).containsExactly("trace crossed");
  }

  @ParameterizedTest
  @EnumSource
  void mockitoRetransformsTheHookedClasses(Order order) throws Exception {
    assertMocked(
        echo.run(port -> both(echo.program("Mocking", port), order, "mockito-core.jar", "")));
  }

  @Test
  void mockitoAttachesItself() throws Exception {
    assertMocked(echo.run(port -> echo.program("Mocking", port).adapter(Echo.OPTIONS)));
  }

  @Test
  void flightRecorderSeesEveryByteFromTheStart() throws Exception {
    String flag = "-XX:StartFlightRecording=settings=" + socketEvents();
    Jvm client = echo.run(port -> echo.program("Recorded", port).flags(flag).adapter(Echo.OPTIONS));

    assertRecorded(client, Echo.BYTES);
  }

  @Test
  void flightRecorderStartsWhileRingsAreInUse() throws Exception {
    Path settings = socketEvents();
    Jvm client = echo.run(port -> echo.program("Recorded", port, settings).adapter(Echo.OPTIONS));

    assertRecorded(client, Echo.BYTES - Echo.OPENING_BYTES);
  }

  @Test
  void anEarlierAgentKeepsTheSocketsAndSelectorsItOpened() throws Exception {
    Path early = Echo.APPLICATION.jar();
    Jvm client =
        echo.run(port -> echo.program("EarlyAgent", port).agent(early, "").adapter(Echo.OPTIONS));

    assertThat(client.stdout()).containsExactly("answered 100");
  }

  private static JvmCommand both(JvmCommand command, Order order, String jar, String options) {
    Path other = Jars.built("applications/agents/target/agents/" + jar);
    return order == Order.ADAPTER_FIRST
        ? command.adapter(Echo.OPTIONS).agent(other, options)
        : command.agent(other, options).adapter(Echo.OPTIONS);
  }

  private Path socketEvents() throws Exception {
    return Files.writeString(sandbox.workDir().resolve("sockets.jfc"), SOCKET_EVENTS);
  }

  private static void assertMocked(Jvm client) {
    assertThat(client.stdout()).containsExactly("mocks answered 1 2 3 4");
  }

  private static void assertRecorded(Jvm client, int bytesPerConnection) {
    int bytes = Echo.CONNECTIONS * bytesPerConnection;
    assertThat(client.stdout()).contains("recorded written=" + bytes + " read=" + bytes);
  }
}
