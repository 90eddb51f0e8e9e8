package dev.shunt.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What {@code shunt explain} says. */
public record Diagnosis(List<Diagnosis.Finding> findings, List<String> waits) {
  public record Finding(String kind, String sentence, List<String> evidence, long count) {}

  public static Diagnosis of(Sandbox sandbox, Object... arguments) throws Exception {
    Jvm shunt =
        sandbox
            .shunt(Stream.concat(Stream.of("explain", "--json"), Stream.of(arguments)).toArray())
            .start();
    int status = shunt.awaitExit();
    Diagnosis diagnosis = new Gson().fromJson(String.join("", shunt.stdout()), Diagnosis.class);
    assertThat(status)
        .as("%s", shunt)
        .isEqualTo(diagnosis == null || diagnosis.findings.isEmpty() ? 0 : 1);
    return diagnosis;
  }

  /** Asks until there is one finding, whose sentence holds the pattern. */
  public static Finding await(Sandbox sandbox, String sentence, Object... arguments)
      throws Exception {
    Instant deadline = Instant.now().plusSeconds(60);
    while (true) {
      Diagnosis now = of(sandbox, arguments);
      if (now.findings.size() == 1
          && Pattern.compile(sentence).matcher(now.findings.get(0).sentence).find()) {

        return now.findings.get(0);
      }
      assertThat(Instant.now()).as("%s in %s", sentence, now).isBefore(deadline);
    }
  }
}
