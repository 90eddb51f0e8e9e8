package dev.shunt.it.recipes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.shunt.junit.Faults;
import dev.shunt.junit.WithFaults;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Its statements were prepared before the agent came. */
class OldPoolSample {
  @AutoClose private static final Ledger BEFORE = new Ledger();
  @AutoClose private static final Ledger AFTER = new Ledger();

  @BeforeAll
  static void warmUp() throws SQLException {
    BEFORE.warmUp(Ledger.WARM);
    AFTER.warmUp(Ledger.WARM);
  }

  @Test
  @WithFaults
  void aCommitIsStillKnown(Faults faults) throws SQLException {
    faults.inject("reset:request=COMMIT");
    assertThrows(SQLException.class, () -> BEFORE.bookOnce("a"));
    faults.inject("reset:answer=COMMIT");
    assertThrows(SQLException.class, () -> AFTER.bookOnce("a"));
    assertEquals(List.of(0, 1), List.of(BEFORE.count("a"), AFTER.count("a")));
    assertEquals(2, faults.sent("INSERT").size());
  }
}
