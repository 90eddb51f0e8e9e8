package dev.shunt.it.bugs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jdk;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Project;
import dev.shunt.it.harness.Sandbox;
import dev.shunt.it.harness.Tool;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code shunt shake}, given no hint, finds public bugs in releases from Maven Central. */
@Tag("heavy")
class FoundBugsIT {
  private static final String SLF4J = "slf4j-api";
  private static final String POOL = "commons-pool2";
  private static final String ANNOTATIONS = "tomcat-annotations-api";

  private record Verdict(List<Run> runs, Failure failure, List<Failure> failures) {}

  private record Run(Integer status, long injected) {}

  private record Failure(
      List<Fault> faults, List<String> output, String flaw, String line, List<String> stack) {}

  private record Fault(String kind, String rule, List<String> stack) {}

  @AutoClose final Sandbox sandbox = new Sandbox();

  @Test
  void dnsjavaGivesUpOnAShortWrite() throws Exception {
    Failure failure = shake(1, List.of(), DnsQuery.class, "dnsjava-3.6.2", SLF4J).failure();

    assertFaults(failure, "NioTcpClient$Transaction.send(", "short-write");
    assertThat(failure.output()).anyMatch(line -> line.contains("EOFException: Could not write"));

    // Only writes, since this release still mishandles a short read.
    List<String> writes = List.of("--runs", "3", "--set", "faults=short-write:rate=1+zero-write");
    assertSurvived(shake(0, writes, DnsQuery.class, "dnsjava-3.6.3", SLF4J));
  }

  @Test
  void nvWebSocketClientTakesAShortReadForTheEnd() throws Exception {
    Verdict buggy = shake(1, List.of(), WebSocketGreeting.class, "nv-websocket-client-1.3");

    assertFaults(buggy.failure(), "WebSocketInputStream.", "short-read");
    assertThat(buggy.failure().output())
        .anyMatch(line -> line.contains("end of the stream"))
        .anyMatch(line -> line.contains("WebSocketInputStream.readBytes("));
    assertSurvived(shake(0, sameRuns(buggy), WebSocketGreeting.class, "nv-websocket-client-1.4"));
  }

  @Test
  void tomcatMissesALineEndThatArrivesInTwoParts() throws Exception {
    Verdict buggy =
        shake(1, List.of(), TomcatRequest.class, "tomcat-embed-core-9.0.31", ANNOTATIONS);

    assertFaults(buggy.failure(), "Http11InputBuffer.parseHeader(", "short-read", "empty-read");
    assertThat(buggy.failure().faults())
        .as("between the CR and the LF of the header, or of the blank line")
        .allMatch(fault -> fault.rule().matches(".*:at=(27|29)\\b.*"));
    assertThat(buggy.failure().output()).anyMatch(line -> line.contains("Tomcat answered"));
    assertSurvived(
        shake(0, sameRuns(buggy), TomcatRequest.class, "tomcat-embed-core-9.0.33", ANNOTATIONS));
  }

  @Test
  void nettySendsBytesTwiceBehindAFullBuffer() throws Exception {
    // Which faults it takes depends on timing, so shrinking would use up its runs.
    List<String> unshrunk = List.of("--shrink-runs", "0");
    Verdict buggy = shake(1, unshrunk, NettyFeed.class, "netty-all-4.0.21.Final");

    assertThat(buggy.failure().output()).anyMatch(line -> line.contains("the feed is corrupt"));
    assertSurvived(shake(0, sameRuns(buggy), NettyFeed.class, "netty-all-4.0.23.Final"));
  }

  @Test
  void javaWebSocketLosesARequestThatComesWithTheHandshake() throws Exception {
    String keys = "-genkeypair -keyalg EC -keystore keys.p12 -storepass secret -dname CN=localhost";
    new Tool(Path.of(Jdk.tool("keytool"))).run(sandbox, List.of(keys.split(" ", -1)));
    List<String> flags = List.of("--keep-going", "--runs", "10");

    assertThat(shake(1, flags, SecureUpgrade.class, "Java-WebSocket-1.5.6", SLF4J).failures())
        .flatExtracting(Failure::faults)
        .filteredOn(fault -> fault.stack().toString().contains(".processHandshake("))
        .extracting(Fault::kind)
        .contains("short-write", "merge");
    List<String> merges =
        List.of("--runs", "3", "--set", "faults=merge:rate=1:time=20ms+empty-read:rate=0.5");
    assertSurvived(shake(0, merges, SecureUpgrade.class, "Java-WebSocket-1.5.7", SLF4J));
  }

  @Test
  void helidonIgnoresAVirtualThreadsShortWrite() throws Exception {
    Project project = new Project(sandbox, Jdk.newest(), "helidon");
    String shake =
        "mvn -q compile -Dhelidon.version=$V && shunt shake --runs 3 -- java -cp \"target/$V/classes:target/$V/dependency/*\" example.HelidonReply";

    assertThat(project.run(1, "V=4.4.0; " + shake))
        .contains(
            "At io.helidon.common.socket.NioSocket.write(", "fault: short-write:connection=a1");
    assertThat(project.run(0, "V=4.4.1; " + shake)).contains("No failure in 3 runs");
  }

  @Test
  void jedisHandsALateAnswerToTheNextRequest() throws Exception {
    Verdict buggy = shakeHard(1, List.of(), JedisCache.class, "jedis-2.6.2");
    assertThat(buggy.failure().flaw()).isEqualTo("wrong-answer");
    assertThat(buggy.failure().line()).contains("JedisCache.main(");
    assertThat(buggy.failure().output()).contains("b: value of a");
    assertThat(shakeHard(0, List.of("--runs", "8"), JedisCache.class, "jedis-3.1.0").runs())
        .hasSizeGreaterThanOrEqualTo(buggy.runs().size());
  }

  @Test
  void jedisLeaksASocketWhoseLoginFails() throws Exception {
    Verdict buggy = shakeHard(1, List.of(), JedisLogin.class, "jedis-2.6.2", POOL);
    assertThat(buggy.failure().flaw()).isEqualTo("leak");
    assertThat(buggy.failure().stack())
        .anyMatch(frame -> frame.contains("JedisFactory.makeObject("));
    assertSurvived(shakeHard(0, sameRuns(buggy), JedisLogin.class, "jedis-3.1.0", POOL, SLF4J));
  }

  @Test
  void pgJdbcSwallowsItsSocketTimeout() throws Exception {
    Verdict buggy = shakeHard(1, List.of(), PostgresUpdate.class, "postgresql-42.2.14");
    assertThat(buggy.failure().flaw()).isEqualTo("swallowed-timeout");
    assertFaults(buggy.failure(), "VisibleBufferedInputStream.readMore(", "stall");
    assertThat(
            shakeHard(0, List.of("--runs", "4"), PostgresUpdate.class, "postgresql-42.2.15").runs())
        .containsOnly(new Run(1, 1));
  }

  private Verdict shakeHard(int status, List<String> flags, Class<?> program, String... releases)
      throws Exception {
    return shake("--hard", status, flags, program, releases);
  }

  /** None of these bugs hangs, and a busy machine must not look as if one did. */
  private Verdict shake(int status, List<String> flags, Class<?> program, String... releases)
      throws Exception {
    return shake("--timeout=60s", status, flags, program, releases);
  }

  private Verdict shake(
      String mode, int status, List<String> flags, Class<?> program, String... releases)
      throws Exception {
    StringBuilder classPath = new StringBuilder(JvmCommand.testClasses().toString());
    for (String release : releases) {
      classPath.append(File.pathSeparator);
      classPath.append(Jars.built("src/test/target/releases/" + release + ".jar"));
    }
    List<String> words = new ArrayList<>(List.of("shake", "--json", mode));
    words.addAll(List.of("--set", "shm-dir=" + sandbox.shmDir()));
    words.addAll(flags);
    words.addAll(List.of("--", Jdk.tool("java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    words.addAll(List.of("-cp", classPath.toString(), program.getName()));
    Jvm shunt = sandbox.shunt(words.toArray()).start().deadline(Duration.ofMinutes(10));

    assertThat(shunt.awaitExit()).as("%s", shunt).isEqualTo(status);
    return new Gson().fromJson(String.join("\n", shunt.stdout()), Verdict.class);
  }

  /** Flags for every run up to the one that exposed the bug. */
  private static List<String> sameRuns(Verdict buggy) {
    return List.of("--runs", String.valueOf(buggy.runs().size()));
  }

  private static void assertFaults(Failure failure, String frame, String... kinds) {
    assertThat(failure.faults()).extracting(Fault::kind).containsExactly(kinds);
    assertThat(failure.faults().get(kinds.length - 1).stack())
        .anyMatch(line -> line.contains(frame));
  }

  private static void assertSurvived(Verdict fixed) {
    assertThat(fixed.runs()).extracting(Run::status).containsOnly(0);
    assertThat(fixed.runs().get(fixed.runs().size() - 1).injected()).isPositive();
  }
}
