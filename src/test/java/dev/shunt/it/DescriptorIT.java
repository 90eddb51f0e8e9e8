package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.program.Takeover;
import dev.shunt.it.program.Takeover.Way;
import dev.shunt.it.program.Wire;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Applications that read and write a socket's descriptor themselves. */
class DescriptorIT extends Forking {
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "UNSEEN.*")
  void aTakeoverInMidStreamGetsEveryByteInOrder(Way way) throws Exception {
    List<Jvm> ends = run(way, REPORTING);

    assertThat(ends).allSatisfy(end -> assertThat(end.stdout()).contains("all echoed"));
    assertThat(ends).allSatisfy(end -> assertThat(end.warnings()).isEmpty());
    assertAnswerCameBackOverTcp(ends.get(0));
  }

  @Test
  void anUnseenReadGetsTheMessageThatWaitedInTheRing() throws Exception {
    List<Jvm> ends = run(Way.UNSEEN_READ, REPORTING.replace("contact=60s", "contact=2s"));

    assertThat(ends).allSatisfy(end -> assertThat(end.stdout()).contains("all echoed"));
    assertAnswerCameBackOverTcp(ends.get(0));
  }

  @Test
  void anUnseenWriteFailsBothEndsAndNamesTheCause() throws Exception {
    List<Jvm> ends = run(Way.UNSEEN_WRITE, REPORTING);

    ends.forEach(Forking::assertOnRing);
    assertThat(ends)
        .allSatisfy(end -> assertThat(end.stdout()).last().asString().contains("native code"));
  }

  private static void assertAnswerCameBackOverTcp(Jvm server) {
    ConnectionReport report = server.connections().get(0);
    assertThat(report.sentRing()).isBetween(1L, (long) Wire.WARM_UP_ROUNDS * Wire.MESSAGE);
    assertThat(report.sent()).as("each byte counts once").isEqualTo(report.received());
  }

  private List<Jvm> run(Way way, String options) throws Exception {
    Jvm server = sandbox.java(Takeover.class, 0).adapter(options).start();
    Jvm client =
        sandbox
            .java(Takeover.class, server.awaitLine("port "), way)
            .flags(Takeover.OPENS)
            .adapter(options)
            .run();
    return List.of(server.awaitSuccess(), client);
  }
}
