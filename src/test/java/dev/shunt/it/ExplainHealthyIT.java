package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.shunt.core.format.Values;
import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.program.IdleLibrary;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** No false alarms. */
class ExplainHealthyIT extends Explaining {
  /** Longer than {@code explain} lets a running program stand still. */
  private static final long IDLE_MILLIS = 1200;

  @TestFactory
  Stream<DynamicTest> idleConnections() throws Exception {
    Map<String, Recording> runs = new LinkedHashMap<>();
    for (String library : new String[] {"netty", "h2", "http"}) {
      Recording run = new Recording();
      run.start(
          sandbox
              .java(IdleLibrary.class, library)
              .libraries("netty-")
              .libraries("h2-")
              .adapter(run.options("app") + ",pair=always"));
      runs.put(library, run);
    }
    runs.put("asynchronous reads at both ends", tangle("async-idle"));
    runs.put("a reader thread", blunders("drain", "reader-thread+pause"));
    for (Recording run : runs.values()) {
      run.server().awaitLine("ready");
    }
    Thread.sleep(IDLE_MILLIS);
    return runs.entrySet().stream()
        .map(entry -> dynamicTest(entry.getKey(), () -> assertHealthy(entry.getValue())));
  }

  @Test
  void aProgressEngineThatPolls() throws Exception {
    Recording run = blunders("poll-read", "pause");
    run.awaitRecord(
        "server", record -> record.lastRepeatTime - record.time > IDLE_MILLIS * 1_000_000);

    assertHealthy(run);
  }

  @Test
  void aConversationInFullFlow() throws Exception {
    Recording run = blunders("answer-on", "ask-on");
    run.awaitRecord("server", record -> record.value(Values.IO_OFFSET) > 100_000);

    assertThat(run.explain().findings()).isEmpty();
    run.jvms.forEach(Jvm::kill);
    assertThat(run.explain().findings())
        .as("nothing but the reset that the first kill may cause")
        .allMatch(finding -> finding.sentence().matches("server caused the reset .* was killed.*"));
  }

  @Test
  void anOrdinaryCloseAfterAGoodbyeThatNobodyReads() throws Exception {
    Recording run = blunders("pause+close", "header+close");
    run.client().awaitSuccess();
    run.server().send("");
    run.server().awaitSuccess();

    assertThat(run.explain().findings()).isEmpty();
  }

  @Test
  void aConnectThatSucceedsOnALaterTry() throws Exception {
    Recording run = tangle("retried");

    assertThat(run.server().awaitSuccess().stdout()).contains("refused");
    assertThat(run.explain().findings()).isEmpty();
  }

  @TestFactory
  Stream<DynamicTest> theExamples() {
    return Stream.of("--iterations 20 alltoall", "--progress-thread --iterations 20 jacobi")
        .map(arguments -> dynamicTest(arguments, () -> assertExampleIsHealthy(arguments)));
  }

  private void assertExampleIsHealthy(String arguments) throws Exception {
    Recording run = new Recording();
    sandbox
        .javaJar(
            Jars.built("examples/target/examples.jar"),
            (Object[]) ("-n 3 " + arguments).split(" ", -1))
        .adapter("pair=always,trace=" + run.folder)
        .run();

    assertThat(sandbox.shunt("explain", run.folder).run().stdout())
        .first()
        .asString()
        .matches("No finding in [1-9] connections.");
  }

  private static void assertHealthy(Recording run) throws Exception {
    assertThat(run.jvms).allMatch(Jvm::isAlive);
    assertThat(run.explain().findings()).isEmpty();
    run.jvms.forEach(Jvm::kill);
    assertThat(run.explain().findings()).isEmpty();
  }
}
