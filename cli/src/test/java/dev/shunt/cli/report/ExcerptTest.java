package dev.shunt.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ExcerptTest {
  @Test
  void aMillionItemsShrinkToTheEndsTheFocusAndEachConnectionsLastWords() {
    Excerpt<Integer> excerpt = new Excerpt<>(new Excerpt.Focus(1, 700_000), List.of());
    for (int i = 0; i < 1_000_000; i++) {
      excerpt.add(i, i >= 300_000 && i < 400_000 ? 2 : 1, i);
    }
    List<Excerpt.Kept<Integer>> kept = excerpt.finish();

    assertThat(kept)
        .hasSize(
            2 * (Excerpt.AT_EACH_END + Excerpt.AT_EACH_END_OF_CONNECTION + Excerpt.AROUND_FOCUS))
        .extracting(Excerpt.Kept::item)
        .isSorted()
        .contains(0, 300_000, 399_999, 699_999, 700_000, 999_999);
    assertThat(kept.stream().mapToLong(each -> each.skipped() + 1).sum()).isEqualTo(1_000_000);
    assertThat(kept.stream().mapToLong(each -> each.skippedOnConnection() + 1).sum())
        .isEqualTo(1_000_000);
  }
}
