package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Diagnosis;
import dev.shunt.it.harness.Diagnosis.Finding;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Tool;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What {@code explain} says of a service on PostgreSQL, which is never traced. */
class IncidentsIT extends Serving {
  private Jvm postgres;
  private String databasePort;
  private final List<Jvm> banks = new ArrayList<>();

  @BeforeEach
  void startPostgres() throws Exception {
    Tool.require("psql");
    postgres = java("Main", "postgres").start();
    databasePort = postgres.awaitLine("rule ").split(":", -1)[0];
  }

  @AfterEach
  void stopPostgres() throws Exception {
    banks.forEach(Jvm::kill);
    if (postgres != null) {
      postgres.send("");
      postgres.awaitSuccess();
    }
  }

  @Test
  void aRequestWaitsOnARowLock() throws Exception {
    Jvm locker = bank("enabled=false");
    java("Customer", port(locker, 0), "lock").start();
    locker.awaitLine("locked");
    Jvm traced = bank("trace=bank,name=bank");
    Jvm untraced = bank("enabled=false");
    java("Customer", port(traced, 0), "transfer").dummy("trace=customer,name=customer").start();
    java("Customer", port(untraced, 0), "transfer").start();

    String verdict =
        ("bank's thread \"pool-.*\" sent \".*UPDATE pgbench_accounts.* to 127.0.0.1:"
                + databasePort)
            + " on c\\d+, from .*Bank.transfer\\(Bank.java:\\d+\\), called from .*, and has had no answer for [\\d.]+ s,"
            + " where answers usually begin in [\\d.]+ ms";
    assertThat(Diagnosis.await(sandbox, verdict, "bank").kind()).isEqualTo("unanswered");
    assertThat(Diagnosis.await(sandbox, verdict, "bank", "customer").evidence())
        .anyMatch(
            line -> line.contains("wait 1 of 2: customer's thread \"main\" sent \"GET /transfer"));
    Diagnosis.await(
        sandbox,
        databasePort + " on c\\d+, in .*Bank.transfer.*no answer for at least",
        "--for",
        "2s",
        untraced.pid());
    traced.kill();
    Diagnosis.await(sandbox, verdict, "bank");
  }

  @Test
  void aHandlerTakesTenSeconds() throws Exception {
    Jvm thinker = bank("trace=think,name=bank");
    Jvm reporter = bank("trace=report,name=bank");
    Jvm thinking =
        java("Customer", port(thinker, 0), "think").dummy("trace=think,name=customer").start();
    Jvm reporting =
        java("Customer", port(reporter, 0), "report").dummy("trace=asker,name=customer").start();
    assertThat(Diagnosis.await(sandbox, "GET /think", "think").kind()).isNotEqualTo("deadlock");
    thinking.awaitSuccess();
    reporting.awaitSuccess();

    Finding thought =
        Diagnosis.await(
            sandbox, "the answer took 1\\d s .*bank spent that time outside any socket", "think");
    assertThat(thought.kind()).isEqualTo("slow-answer");
    String waited = "GET /report.*bank spent 1\\d s of it waiting for .*127.0.0.1:" + databasePort;
    assertThat(Diagnosis.await(sandbox, waited, "asker", "report").evidence())
        .anyMatch(line -> line.contains("pg_sleep") && line.contains("Bank.run("));
    Diagnosis.await(sandbox, waited, "report");
    assertThat(String.join("\n", sandbox.shunt("show", "--summary", "report").run().stdout()))
        .containsPattern(
            "bank to 127.0.0.1:"
                + databasePort
                + ": \\d+ requests.*median(.*\n)+ +1\\d s at .*pg_sleep.*\n +at .*Bank.run\\(");
  }

  @Test
  void oneThreadReadsAndAnotherHasWritten() throws Exception {
    java("Customer", port(bank("trace=t,name=bank"), 1)).dummy("trace=t,name=customer").start();

    Finding finding = Diagnosis.await(sandbox, "both wait to read", "t");
    assertThat(finding.kind()).isEqualTo("deadlock");
    assertThat(String.join("\n", finding.evidence()))
        .contains(
            "customer's thread \"reader\" has been in read",
            "customer's thread \"main\" sent \"balance\" to bank",
            "Customer.sendLines(");
  }

  private Jvm bank(String options) throws Exception {
    banks.add(java("Bank", databasePort).dummy(options).start());
    return banks.get(banks.size() - 1);
  }

  private static String port(Jvm bank, int which) throws Exception {
    return bank.awaitLine("ports ").split(" ", -1)[which];
  }

  private JvmCommand java(String main, Object... arguments) {
    return new Application("databases")
        .java(sandbox, "dev.shunt.apps.databases." + main, arguments)
        .flags("-XX:TieredStopAtLevel=1");
  }
}
