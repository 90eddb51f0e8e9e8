package dev.shunt.it.recipes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.shunt.junit.Faults;
import dev.shunt.junit.WithFaults;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A commit that breaks, on a cold connection and on a warm one. */
@WithFaults
@ParameterizedClass
@ValueSource(ints = {0, Ledger.WARM})
class CommitRecipe {
  @AutoClose final Ledger ledger = new Ledger();
  @Parameter int earlierPayments;

  @BeforeEach
  void warmUp() throws SQLException {
    ledger.warmUp(earlierPayments);
  }

  @Test
  void booksOnce(Faults faults) throws SQLException {
    faults.inject("reset:answer=COMMIT");
    ledger.book("order 7");
    assertEquals(1, ledger.count("order 7"));
  }

  @ParameterizedTest
  @CsvSource({"request, 0", "answer, 1"})
  void eachAimMeansOneThing(String aim, int booked, Faults faults) throws SQLException {
    faults.inject("reset:" + aim + "=COMMIT");
    assertThrows(SQLException.class, () -> ledger.bookOnce("order 7"));
    assertEquals(booked, ledger.count("order 7"));
  }

  @Test
  void queriesAreCounted(Faults faults) throws SQLException {
    ledger.book("order 7");
    ledger.book("order 8");
    assertEquals(2, faults.sent("INSERT").size());
    assertEquals(4, faults.sent("*").size(), faults.sent("*").toString());
  }
}
