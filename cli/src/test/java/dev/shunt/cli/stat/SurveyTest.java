package dev.shunt.cli.stat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.shm.status.AgentStatus;
import dev.shunt.core.shm.status.AgentStatus.Link;
import dev.shunt.core.shm.status.Hindrance;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The path that {@code stat} gives a connection that has paired. */
class SurveyTest {
  @ParameterizedTest
  @CsvSource({
    "488, 5000000, 0, 0, tcp",
    "5000000, 488, 0, 0, ring",
    "488, 5000000, 900, 100, ring",
    "5000000, 488, 100, 900, tcp"
  })
  void isTheOneThatCarriesMostBytes(long ring, long tcp, long moreRing, long moreTcp, String path) {
    AgentStatus now = agent(ring + moreRing, tcp + moreTcp);
    Survey survey = new Survey(List.of(agent(ring, tcp)), List.of(now), 1);

    assertThat(survey.rowsOf(now)).extracting(Row::path).containsExactly(path);
  }

  @Test
  void aReceiverIsGivenTheCauseThatOnlyItsSenderKnows() {
    Link receiver =
        new Link(1, "127.0.0.1:1", "127.0.0.1:2", null, Hindrance.LONG_WAITS, 0, 0, 0, 900);
    Link sender = new Link(2, "127.0.0.1:2", "127.0.0.1:1", null, Hindrance.FILES, 0, 900, 0, 0);
    AgentStatus both =
        new AgentStatus(
            "id", true, 1, "service", "", false, false, 0, 0, List.of(receiver, sender));

    assertThat(new Survey(List.of(both), List.of(both), 1).rowsOf(both))
        .extracting(row -> row.why().code() + " " + row.why().cause())
        .containsExactly("not-paying files", "not-paying files");
  }

  private static AgentStatus agent(long ring, long tcp) {
    Link link =
        new Link(1, "127.0.0.1:1", "127.0.0.1:2", null, Hindrance.LONG_WAITS, ring, tcp, 0, 0);
    return new AgentStatus("id", true, 1, "service", "", false, false, 0, 0, List.of(link));
  }
}
