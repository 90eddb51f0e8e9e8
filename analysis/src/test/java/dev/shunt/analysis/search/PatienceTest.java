package dev.shunt.analysis.search;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.analysis.search.Outcome.Ending;
import org.junit.jupiter.api.Test;

class PatienceTest {
  private final Patience patience = Patience.after(ofSeconds(1), 1000);

  @Test
  void countsOnlyStillnessAsAHang() {
    assertThat(patience.judge(ofSeconds(70), ofSeconds(5), 500, null)).isNull();
    assertThat(patience.judge(ofSeconds(7), ofSeconds(7), 500, null)).isEqualTo(Ending.HUNG);
  }

  @Test
  void tellsASlowRunFromOneThatTalksForEver() {
    assertThat(patience.judge(ofSeconds(81), ofSeconds(0), 900, null)).isEqualTo(Ending.TOO_SLOW);
    assertThat(patience.judge(ofSeconds(81), ofSeconds(0), 20_000, null))
        .isEqualTo(Ending.RAN_AWAY);
  }

  @Test
  void underAHardFaultTheStruckReadDecides() {
    Patience hard = Patience.underHardFaults(ofSeconds(1));
    assertThat(hard.judge(ofSeconds(12), ofSeconds(12), 0, () -> StruckRead.UNTIMED)).isNull();
    assertThat(hard.judge(ofSeconds(14), ofSeconds(0), 0, () -> StruckRead.UNTIMED))
        .isEqualTo(Ending.HUNG);
    assertThat(hard.judge(ofSeconds(99), ofSeconds(0), 0, () -> StruckRead.TIMED))
        .isEqualTo(Ending.TIMED_READ);
    assertThat(hard.judge(ofSeconds(4), ofSeconds(0), 0, () -> StruckRead.TIMED)).isNull();
    assertThat(hard.judge(ofSeconds(4), ofSeconds(0), 0, () -> StruckRead.PATIENT_CLIENT))
        .isEqualTo(Ending.TIMED_READ);
    assertThat(hard.judge(ofSeconds(14), ofSeconds(0), 0, () -> StruckRead.SWALLOWED))
        .isEqualTo(Ending.HUNG);
    assertThat(hard.judge(ofSeconds(37), ofSeconds(0), 0, () -> StruckRead.UNKNOWN)).isNull();
    assertThat(hard.judge(ofSeconds(39), ofSeconds(0), 0, () -> StruckRead.UNKNOWN))
        .isEqualTo(Ending.HUNG);
  }
}
