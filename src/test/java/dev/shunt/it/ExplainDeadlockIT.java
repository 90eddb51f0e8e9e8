package dev.shunt.it;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.sun.tools.attach.VirtualMachine;
import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jdk;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.program.Blunder;
import dev.shunt.it.program.Tangle;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class ExplainDeadlockIT extends Explaining {
  private static final String BOTH_READ = ".* wait to read from c1, so neither will write.";
  private static final String BOTH_WRITE = ".* wait to write to c1, whose buffers are full .*";

  /** All start first, so that they stand still at the same time. */
  @TestFactory
  List<DynamicTest> hangs() throws Exception {
    List<DynamicTest> tests = new ArrayList<>();
    tests.add(
        hang(
            "blocking and timed reads",
            blunders("read", "timed-read"),
            BOTH_READ,
            "server's thread \"main\" has been in read on c1 since",
            "client's thread \"main\" has been in a timed read on c1 since",
            "has sent 500 bytes and read 500 bytes",
            "client opened c1 to .*, in dev.shunt.it.program.Wire.open\\(Wire.java:"));
    tests.add(
        unanswered(
            "a read that is retried, and a selector that has not answered",
            blunders("select-read", "send+retry-read"),
            "client's thread \"main\" has been repeating a timed read",
            "of 5 answers"));
    tests.add(
        hang(
            "a thread that reads for another",
            blunders("drain", "reader-thread+send+pause"),
            BOTH_READ,
            "client's thread \"reader\" has been in read",
            "client's thread \"main\" sent "));
    tests.add(
        hang(
            "blocking and selected writes",
            blunders("flood", "select-write"),
            BOTH_WRITE,
            "in write of 33,554,432 bytes on c1",
            "in select on c1"));
    tests.add(hang("asynchronous writes", tangle("async-write"), BOTH_WRITE, "asynchronous write"));
    tests.add(unanswered("asynchronous reads", tangle("async-ask"), "asynchronous read"));
    tests.add(
        hang(
            "a cycle of three",
            relays(),
            "The waits form a cycle: (relay\\d waits for relay\\d to write to c\\d[;.] ?){3}",
            "relay0's thread \"main\" has been in read"));
    if (Jdk.feature() >= 21) {
      tests.add(
          hang("virtual threads", blunders("virtual+read", "virtual+read"), BOTH_READ, "thread #"));
    }
    return tests;
  }

  @Test
  void oneThatATimeoutEndedIsStillFound() throws Exception {
    Recording run = blunders("read", "brief-read+close");
    run.client().awaitSuccess();
    run.server().awaitSuccess();

    run.assertFinding("deadlock", BOTH_READ, "a timed read");
  }

  @Test
  void oneThatBeganBeforeAnAttachIsFound() throws Exception {
    Recording run = new Recording();
    String quiet = Jdk.feature() >= 21 ? "-XX:+EnableDynamicAgentLoading" : "-Xshare:auto";
    Jvm server = run.start(sandbox.java(Blunder.class, 0, "read").flags(quiet));
    run.start(sandbox.java(Blunder.class, server.awaitLine("port "), "read").flags(quiet));
    for (Jvm jvm : run.jvms) {
      jvm.awaitLine("ready");
      VirtualMachine target = VirtualMachine.attach(Long.toString(jvm.pid()));
      target.loadAgent(Jars.dummy().toString(), run.options(jvm == server ? "server" : "client"));
      target.detach();
    }

    run.assertHang("deadlock", BOTH_READ, "was already in read on c1 .*Blunder.take");
  }

  private Recording relays() throws Exception {
    Recording run = new Recording();
    for (int i = 0; i < 3; i++) {
      run.start(sandbox.java(Tangle.class, "relay").dummy(run.options("relay" + i)));
    }
    for (int i = 0; i < 3; i++) {
      run.jvms.get(i).send(run.jvms.get((i + 1) % 3).awaitLine("port "));
    }
    return run;
  }

  private static DynamicTest hang(String name, Recording run, String sentence, String... evidence) {
    return dynamicTest(name, () -> run.assertHang("deadlock", sentence, evidence));
  }

  /** A selector's thread can go on, so the answer may yet come. */
  private static DynamicTest unanswered(String name, Recording run, String... evidence) {
    return dynamicTest(
        name, () -> run.assertHang("unanswered", ".* sent .* has had no answer.*", evidence));
  }
}
