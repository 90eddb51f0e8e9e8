package dev.shunt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.options.FaultKey;
import dev.shunt.core.options.FaultKind;
import dev.shunt.core.options.Option;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class HelpTest {
  @Test
  void helpOnACommandIsThatCommandsHelp() {
    assertThat(Outcome.of("help", "show").exits(0).prints("--summary").out())
        .isEqualTo(Outcome.of("show", "--help").out());
    Outcome.of("help").exits(0).prints("attach", "shunt help options");
    Outcome.of("help", "shwo").failsWith("did you mean 'show'?");
  }

  @Test
  void helpAndTheManualListEveryOptionAndFault() throws IOException {
    for (Option option : Option.values()) {
      Outcome.of("help", "options").exits(0).prints("  " + option.key + "=", option.meaning);
      assertThat(Files.readString(Path.of("../docs/options.md"))).contains("`" + option.key + "=");
    }
    for (FaultKey key : FaultKey.values()) {
      Outcome.of("help", "faults").exits(0).prints("  " + key.label + "=", key.meaning);
      assertThat(Files.readString(Path.of("../docs/faults.md"))).contains("`" + key.label + "=");
    }
    for (FaultKind kind : FaultKind.values()) {
      Outcome.of("help", "faults").exits(0).prints("  " + kind.label, kind.meaning);
      assertThat(Files.readString(Path.of("../docs/faults.md"))).contains("`" + kind.label + "`");
    }
  }
}
