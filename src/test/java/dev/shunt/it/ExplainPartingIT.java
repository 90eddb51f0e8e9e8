package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.format.Layout;
import dev.shunt.it.harness.Diagnosis;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A client that leaves with a reset is a finding only if a request was in flight. */
class ExplainPartingIT extends Explaining {
  /** The long frame passes the stored payload, so that the rest is read by turns. */
  @ParameterizedTest
  @CsvSource({
    "h2-ping, drain",
    "h2-ping, h2-ping",
    "h2-long-goodbye, drain",
    "h2-long-goodbye, h2-ping"
  })
  void aCloseThatCrossesControlFrames(String clientsFrame, String serversLastStep)
      throws Exception {
    Recording run = partWithAFrameUnread(clientsFrame, serversLastStep);

    assertThat(run.explain().findings()).isEmpty();
    assertThat(Diagnosis.of(sandbox, serversFile(run)).findings()).isEmpty();
  }

  @Test
  void theSameWithARequestOpen() throws Exception {
    Recording run = partWithAFrameUnread("h2-get", "h2-ping");

    assertThat(run.explain().findings()).extracting(Finding::kind).contains("reset");
    assertThat(Diagnosis.of(sandbox, serversFile(run)).findings())
        .anyMatch(finding -> finding.kind().equals("reset"));
  }

  @ParameterizedTest
  @CsvSource({"header, false", "send, true"})
  void aResetBehindAGoodbyeOrARequest(String lastWords, boolean isFinding) throws Exception {
    Recording run = blunders("drain", lastWords + "+linger+close");
    awaitReset(run);

    assertThat(
            Diagnosis.of(sandbox, serversFile(run)).findings().stream()
                .anyMatch(finding -> finding.kind().equals("reset")))
        .isEqualTo(isFinding);
  }

  private Recording partWithAFrameUnread(String clientsFrame, String serversLastStep)
      throws Exception {
    Recording run =
        blunders(
            "pause+read-all+h2-ping+pause+h2-goodbye+pause+" + serversLastStep,
            "h2-preface+" + clientsFrame + "+read+pause+h2-goodbye+close");
    run.client().awaitLine("did " + clientsFrame);
    run.server().send("");
    run.client().awaitLine("did read");
    run.server().send("");
    run.server().awaitLine("did h2-goodbye");
    run.client().send("");
    run.client().awaitSuccess();
    run.server().send("");
    awaitReset(run);
    return run;
  }

  private static void awaitReset(Recording run) throws Exception {
    run.server().awaitExit();
    assertThat(run.server().stderr()).anyMatch(line -> line.contains("Connection reset"));
  }

  private static Path serversFile(Recording run) {
    return run.folder.resolve("server-" + run.server().pid() + Layout.SUFFIX);
  }
}
