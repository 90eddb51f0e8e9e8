package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.shunt.it.harness.Jdk;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.program.Corners;
import dev.shunt.it.program.ModeRace;
import org.junit.jupiter.api.Test;

/** Places where the JDK or the kernel does something other than one would assume. */
class CornersIT extends Forking {
  @Test
  void aSelectorDoesNotCloseADescriptorUnderAWriter() throws Exception {
    assertSameAsPlain("deregister");
  }

  @Test
  void aResetThatAWriteMetReachesEveryRead() throws Exception {
    assertThat(onRing("reset").stdout())
        .hasSize(40)
        .containsOnly("java.net.SocketException: Connection reset");
  }

  @Test
  void memoryThatCannotBeReadSendsNothing() throws Exception {
    assertSameAsPlain("truncated");
  }

  @Test
  void memoryThatCannotBeWrittenTakesNothing() throws Exception {
    assertSameAsPlain("unwritable");
  }

  @Test
  void anUrgentByteThatASecondOneSupersedesJoinsTheStream() throws Exception {
    assertSameAsPlain("urgent");
  }

  @Test
  void aTimedReadDoesNotCutABlockingWriteShort() throws Exception {
    assertSameAsPlain("timed");
  }

  @Test
  void aLateSecurityManagerLeavesSocketsWorking() throws Exception {
    assumeTrue(Jdk.feature() < 24, "this JDK has no security manager");
    assertSameAsPlain("managed", "-Djava.security.manager=allow");
  }

  @Test
  void thePollSelectorSkipsAKeyThatAnActionCancelled() throws Exception {
    assertSameAsPlain(
        "cancel", "-Djava.nio.channels.spi.SelectorProvider=sun.nio.ch.PollSelectorProvider");
  }

  /** The interrupter holds a lock that a yielding thread needs, and loading waits for the yield. */
  @Test
  void interruptingASpinningVirtualThreadLoadsNoPoller() throws Exception {
    assumeTrue(Jdk.feature() >= 21, "virtual threads need JDK 21");
    assertThat(String.join("\n", onRing("interrupt", "-Xlog:class+load").stdout()))
        .containsSubsequence(" sun.nio.ch.Poller ", "\ninterrupting\n");
  }

  @Test
  void aConnectionThatIsClosingAtExitIsStillReported() throws Exception {
    assertThat(onRing("exit").connections()).hasSize(2);
  }

  private void assertSameAsPlain(String corner, String... flags) throws Exception {
    assertThat(onRing(corner, flags).stdout())
        .isNotEmpty()
        .isEqualTo(sandbox.java(Corners.class, corner).flags(flags).run().stdout());
  }

  private Jvm onRing(String corner, String... flags) throws Exception {
    Jvm jvm = sandbox.java(Corners.class, corner).flags(flags).adapter(REPORTING).run();
    assertThat(jvm.connections()).as("%s", jvm).anyMatch(report -> report.sentRing() > 0);
    return jvm;
  }

  @Test
  void aCloseJustAfterAChangeOfModeWaitsForTheReader() throws Exception {
    Jvm jvm = sandbox.java(ModeRace.class).adapter(REPORTING + ",ring=4k").run();

    assertOnRing(jvm);
    assertThat(jvm.stdout()).isEmpty();
  }
}
