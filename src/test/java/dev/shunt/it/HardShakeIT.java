package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.bugs.UrlFetch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("heavy")
class HardShakeIT extends Shaking {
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

    assertThat(answer.runs()).containsExactly(new Run("timed-read", 1));
  }
}
