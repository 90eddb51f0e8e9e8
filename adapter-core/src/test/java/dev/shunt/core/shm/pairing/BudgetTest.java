package dev.shunt.core.shm.pairing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.fake.FakeHost;
import dev.shunt.core.shm.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BudgetTest {
  @TempDir Path folder;

  /**
   * The default {@code memory} alone would admit more offers than Linux's default does mappings.
   */
  @Test
  void segmentsLeaveHalfOfTheMappingsToTheJvm() throws IOException {
    Path maxMapCount = Files.writeString(folder.resolve("max_map_count"), "4\n");
    FakeHost host = new Wire(folder, "").host;
    Budget budget = new Budget(host.options(), host.log(), maxMapCount.toString());

    assertThat(budget.charge(Segment.HEADER_SIZE, true)).isTrue();
    assertThat(budget.charge(Segment.HEADER_SIZE, true)).isTrue();
    assertThat(budget.charge(Segment.HEADER_SIZE, true)).as("a third segment").isFalse();
    assertThat(host.messages).singleElement().asString().contains("vm.max_map_count");
    assertThat(budget.charge(128, false)).as("rings for an offer").isTrue();

    budget.refund(Segment.HEADER_SIZE);
    assertThat(budget.charge(Segment.HEADER_SIZE, true)).isTrue();
  }
}
