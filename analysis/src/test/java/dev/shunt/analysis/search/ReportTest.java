package dev.shunt.analysis.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.analysis.explain.Explanation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {

  @Test
  void aDeepStackKeepsTheUsersOwnFrame() {
    List<String> stack =
        new ArrayList<>(Collections.nCopies(20, "org.postgresql.A.read(A.java:1)"));
    stack.add("shop.Bank.transfer(Bank.java:78)");
    stack.add("shop.Bank.main(Bank.java:9)");
    Fault fault = new Fault("short-read:at=1", new Fault.Site("bank", "", "main", stack));
    Report report = new Report("command");

    report.add(
        new Outcome(
            new Schedule("", List.of("short-read"), 1, false),
            Outcome.Ending.EXITED,
            1,
            Duration.ZERO,
            new Survey(List.of(), List.of(), List.of(), List.of(fault), 1, 0),
            Explanation.NOTHING,
            Aftermath.NONE,
            null,
            List.of()));

    assertThat(report.text().lines().map(String::strip))
        .endsWith("... 8 more", "at shop.Bank.transfer(Bank.java:78)", "... 1 more");
  }
}
