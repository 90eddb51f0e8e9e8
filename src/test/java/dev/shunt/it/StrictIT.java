package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jvm;
import dev.shunt.it.program.Nothing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults either fire, or the user is told why not. */
class StrictIT extends Forking {
  private static final String UNSUPPORTED = "-Dos.name=Plan9";

  @Test
  void aRuleThatFiredSatisfiesIt() throws Exception {
    assertThat(talk().adapter("strict=true,faults=legal").run().stderr()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"reset:port=9", "short-read:process=Nope", "stall:contains=never sent"})
  void aRuleThatNeverFiredFailsTheJvmAtAnyLogLevel(String rule) throws Exception {
    Jvm jvm = talk().adapter("strict=true,log=off,faults=short-read+" + rule).start();

    assertThat(jvm.awaitExit()).isEqualTo(3);
    assertThat(jvm.stderr()).singleElement().asString().contains("'" + rule + "' never fired");
  }

  @Test
  void anAgentThatCannotInstallSaysWhatIsLost() throws Exception {
    assertThat(
            sandbox.java(Nothing.class).flags(UNSUPPORTED).adapter("faults=legal").run().warnings())
        .singleElement()
        .asString()
        .contains("no fault is injected");
    sandbox
        .java(Nothing.class)
        .flags(UNSUPPORTED)
        .adapter("strict=true")
        .start()
        .awaitRefusal("strict=true, but ");
  }

  @Test
  void aSecondAgentsFaultsFireToo() throws Exception {
    assertOnRing(
        talk().adapter(REPORTING).dummy("print=false,strict=true,faults=short-read").run());
  }
}
