package dev.shunt.core.shm.waiting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.options.Options;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class SpinnerTest {
  @Test
  void spinsThatNeverPayBecomeRare() {
    assertThat(spinsAmong(10_000, spinner(""), false)).isLessThan(200);
  }

  @Test
  void theyStayRareHoweverOftenThePeerEncouragesThem() {
    Spinner spinner = spinner("");
    int spins = 0;
    for (int i = 0; i < 10_000; i++) {
      spinner.encourage();
      spins += spinsAmong(1, spinner, false);
    }
    assertThat(spins).isLessThan(400);
  }

  @Test
  void spinsThatPayGoOn() {
    assertThat(spinsAmong(10_000, spinner(""), true)).isEqualTo(10_000);
  }

  @Test
  void backoffCanBeSwitchedOff() {
    assertThat(spinsAmong(50, spinner("backoff=false"), false)).isEqualTo(50);
  }

  @Test
  void noSpinMeansNone() {
    assertThat(spinsAmong(50, spinner("spin=0us"), false)).isZero();
  }

  private static Spinner spinner(String options) {
    return new Spinner(new Options(options, new Properties(), Map.of()), new Contention(() -> 0));
  }

  private static int spinsAmong(int waits, Spinner spinner, boolean paid) {
    int spins = 0;
    for (int i = 0; i < waits; i++) {
      if (spinner.begin(Long.MAX_VALUE)) {
        boolean inTime = !paid;
        while (inTime) {
          inTime = spinner.pause();
        }
        spinner.end(paid);
        spins++;
      }
    }
    return spins;
  }
}
