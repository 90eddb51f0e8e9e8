package dev.shunt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShowTest extends Scripted {
  @Test
  void listsBothEndsInTimeOrderWithASummary() throws IOException {
    Path trace = talk(client -> client.peer.blockInRead().peer.ask("ping", "pong\n").close());
    assertThat(Outcome.of("show", trace).exits(0).out())
        .containsSubsequence(
            "write 4 = 4 at 0 via tcp -> server \"ping\"",
            "<- client \"ping\"",
            "-> client \"pong\\n\"",
            "close",
            "c1 client 127.0.0.1:",
            "client sent 4 bytes in 1 call, received 5 bytes");
  }

  @Test
  void namesakesWithOnePidAreToldApart() throws IOException {
    Path trace = run(script -> script.connect("svc", "server").ask("one", "1"));
    Path first =
        Path.of(
            trace.toString(), Stream.of(trace.toFile().list()).sorted().findFirst().orElseThrow());
    Files.copy(first, trace.resolve("twin.shunt"));

    assertThat(Outcome.of("show", "--summary", trace).exits(0).out())
        .containsPattern("svc/\\d+#1")
        .containsPattern("svc/\\d+#2");
  }

  @Test
  void filtersByProcessConnectionAndCall() throws IOException {
    Path trace =
        run(
            script -> {
              script.connect("a", "server").ask("one", "1");
              script.connect("b", "server").ask("two", "2");
            });
    JsonArray calls =
        Outcome.of(
                "show", trace, "--json", "--process", "s*", "--connection", "c2", "--call", "read")
            .exits(0)
            .json()
            .getAsJsonArray("calls");
    assertThat(calls)
        .singleElement()
        .satisfies(
            call ->
                assertThat(call.getAsJsonObject().get("payload").getAsString())
                    .isEqualTo("74776f"));
    Outcome.of("show", trace, "--call", "reed").failsWith("unknown call 'reed'");
    Outcome.of("show", trace, "--connection", "c3").failsWith("no connection");
  }

  @Test
  void cutsPayloadAndDumpsHex() throws IOException {
    Path trace = talk(client -> client.say("ab", "0123456789"));
    Outcome.of("show", trace, "--payload", "4").prints("\"0123\"...");
    Outcome.of("show", trace, "--hex").prints("0000000002  30 31 32");
  }

  @Test
  void showsACallThatNeverReturnedHoweverLongAgo() throws IOException {
    Outcome.of("show", killed(Script.Side::blockInRead)).prints("read 1 [never returned]");
    Path busy =
        run(
            script -> {
              script.connect("stuck", "other").blockInRead();
              Script.Side client = script.connect("client", "server");
              IntStream.range(0, 2000).forEach(i -> client.ask("a", "b"));
            });
    assertThat(Outcome.of("show", busy).out().replaceAll("(?m)^.* via tcp .*\\n", ""))
        .containsSubsequence(
            "read 1 [begins]", "unfinished when the trace ends", "read 1 [never returned]");
  }

  @Test
  void payloadAndNamesNeverSteerTheTerminal() throws IOException {
    String name = "evil\033[2J\u009b" + (char) 0x202e;
    Path first = run(script -> script.connect(name, "server").say("\033]0;title\007\u009b"));
    Path second = run(script -> script.connect(name, "server").say("\033]1"));
    for (Outcome outcome :
        List.of(
            Outcome.of("show", first),
            Outcome.of("show", first, "--hex"),
            Outcome.of("show", first, "--json"),
            diff(first, second),
            diff(first, second, "--json"),
            Outcome.of("show", first, "--process", "x"))) {
      assertThat(outcome.out() + outcome.err()).contains("evil").matches("[ -~\n]*");
    }
  }
}
