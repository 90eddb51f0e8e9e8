package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.bugs.Asker;
import dev.shunt.it.bugs.UrlFetch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("heavy")
class HardShakeIT extends Shaking {
  private static final String LATE = "faults=late:connection=d1:after=2:hurry=200ms";

  @Test
  void namesTheReadOfADefaultHttpUrlConnection() throws Exception {
    assertThat(shake(1, java(UrlFetch.class), "--hard").stdout())
        .contains("The command hung under 1 fault.")
        .anyMatch(
            line ->
                line.matches(
                    "At .*UrlFetch.main\\(UrlFetch.java:\\d+\\), a read has no timeout.*"));
  }

  @Test
  void passesOneThatHasATimeout() throws Exception {
    Answer answer = answer(shake(0, java(UrlFetch.class, "500"), "--hard", "--json"));

    assertThat(answer.runs())
        .as("three kinds at two stages of both ends")
        .hasSize(12)
        .allMatch(run -> run.injected() == 1);
  }

  @Test
  void doesNotWaitForALongTimeout() throws Exception {
    Answer answer =
        answer(shake(0, java(UrlFetch.class, "600000"), "--hard", "--json", "--runs", "1"));

    assertThat(answer.runs()).containsExactly(new Run("exited", 1));
  }

  @Test
  void norForALoopThatCountsDownToItsDeadline() throws Exception {
    Answer answer =
        answer(shake(0, java(Asker.class, "deadline"), "--hard", "--json", "--runs", "1"));

    assertThat(answer.runs()).containsExactly(new Run("timed-read", 1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"closes", "skips", "pings", "queue"})
  void passesEachRightWayWithALateAnswer(String way) throws Exception {
    Answer answer = answer(shake(0, java(Asker.class, way), "--hard", "--json", "--set", LATE));

    assertThat(answer.runs()).containsExactly(new Run("exited", 1));
  }

  @Test
  void findsAWrongAnswerThatAnotherThreadReads() throws Exception {
    Failure failure =
        answer(shake(1, java(Asker.class, "bad-queue"), "--hard", "--json", "--set", LATE))
            .failure();

    assertThat(failure.flaw()).isEqualTo("wrong-answer");
    assertThat(paste(failure.replay()))
        .contains("The command took a wrong answer under 1 fault.", "3 got 2");
  }

  @Test
  void findsASocketThatAReconnectLeavesBehind() throws Exception {
    assertThat(shake(1, java(Asker.class, "bad-reconnect"), "--hard").stdout())
        .contains("The command leaked a socket under 1 fault.")
        .anyMatch(
            line -> line.matches("At .*Asker.connect\\(Asker.java:\\d+\\), a socket is opened .*"));
  }

  @Test
  void namesTheLineThatWaitsForAnotherThreadsRead() throws Exception {
    Failure failure =
        answer(shake(1, java(Asker.class, "bad-wait"), "--hard", "--json", "--timeout", "6s"))
            .failure();

    assertThat(failure.flaw()).isEqualTo("hang");
    assertThat(failure.line()).contains("Asker.ask(");
  }
}
