package dev.shunt.core.shm.ring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class PacerTest {
  private static final int LOOKS = 10_000;

  @Test
  void aStreamOfSmallWritesIsPaced() throws IOException {
    assertThat(pacedLooks(64, 640)).isGreaterThan(LOOKS * 9 / 10);
  }

  @Test
  void aDialogueIsPacedOnlyOnTrial() throws IOException {
    assertThat(pacedLooks(64, 64)).isBetween(1, LOOKS / 200);
  }

  @Test
  void largeWritesAreNeverPaced() throws IOException {
    assertThat(pacedLooks(65_536, 131_072)).isZero();
  }

  private static int pacedLooks(int bytesAtOnce, int bytesAfterAPause) throws IOException {
    Pacer pacer = new Pacer();
    int paced = 0;
    for (int look = 0; look < LOOKS; look++) {
      pacer.beforeLook();
      paced += pacer.isPacing() ? 1 : 0;
      pacer.found = pacer.isPacing() ? bytesAfterAPause : bytesAtOnce;
    }
    return paced;
  }
}
