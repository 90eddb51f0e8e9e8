package dev.shunt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.shunt.core.format.Layout;
import dev.shunt.core.format.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The figures of "where the time goes". */
class TimingTest extends Scripted {
  private static final long MILLI = 1_000_000;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void requestsThatStillWaitCount(boolean selects) throws IOException {
    Path trace =
        play(
            script -> {
              for (int i = 0; i < 4; i++) {
                Script.Side client = client(script, selects);
                IntStream.range(0, 3).forEach(round -> client.ask("quick", "ok"));
                await(client.say("stuck"), selects);
              }
              script.pause(6000 * MILLI);
              script.connect("client", "server", 1);
            });

    for (String process : List.of("client", "server")) {
      JsonObject peer = peer(trace, process);
      assertThat(millis(peer, "total")).isEqualTo(24_000);
      assertThat(peer.get("exchanges").getAsInt()).isEqualTo(16);
      assertThat(peer.get("unfinished").getAsInt()).isEqualTo(4);
    }
    Outcome.of("show", "--summary", trace)
        .prints("16 requests, 24 s in all", "; 4 unfinished", "\"stuck\" [unanswered]");
    Path page = folder.resolve("page.html");
    Outcome.of("report", "-o", page, trace).exits(0);
    assertThat(Files.readString(page)).containsPattern("\"duration\":600\\d{7},\"finished\":false");
  }

  @Test
  void aWaitEndsWhenItsClientGivesUp() throws IOException {
    Path trace =
        play(
            script -> {
              Script.Side client = client(script, false).say("stuck").blockInRead();
              script.pause(2000 * MILLI);
              client.readGives(Values.THROWN);
              script.pause(9000 * MILLI);
              client.close();
            });

    assertThat(millis(peer(trace, "client"), "total")).isEqualTo(2000);
  }

  @ParameterizedTest
  @CsvSource({"false,47,4", "true,47,4", "false,2000,4", "true,2000,400"})
  void theClockRunsToTheLastByte(boolean selects, long pause, int bodyBytes) throws IOException {
    Path trace =
        play(
            script -> {
              Script.Side client = await(client(script, selects).ask("GET", "head"), selects);
              script.pause(pause * MILLI);
              client.peer.say("b".repeat(bodyBytes));
              script.pause(5000 * MILLI);
              client.close();
            });

    JsonObject peer = peer(trace, "client");
    assertThat(millis(peer, "median")).isEqualTo(pause);
    assertThat(millis(slowest(peer), "firstByte")).isZero();
    assertThat(peer.get("p99").getAsLong()).isEqualTo(slowest(peer).get("duration").getAsLong());
  }

  @Test
  void anAnswerThatStopsHalfwayIsUnfinished() throws IOException {
    Path trace =
        play(
            script -> {
              client(script, false).ask("GET", "head").blockInRead();
              script.pause(3000 * MILLI);
              script.connect("client", "server", 1);
            });

    Outcome.of("show", "--summary", trace)
        .prints("3 s in all", "; 1 unfinished", "[still reading]");
  }

  @Test
  void idlenessIsNoWait() throws IOException {
    Path trace =
        play(
            script -> {
              Script.Side pooled = client(script, true).ask("GET", "ok");
              Script.Side busy = client(script, false).ask("GET", "head");
              busy.peer.write("body");
              Script.Side leaving = client(script, false).ask("GET", "ok").say("bye");
              script.pause(60_000 * MILLI);
              pooled.peer.say("goodbye");
              busy.read("body");
              leaving.close();
            });

    JsonObject peer = peer(trace, "client");
    assertThat(millis(peer, "total")).isZero();
    assertThat(peer.get("exchanges").getAsInt()).isEqualTo(3);
  }

  private Path play(Consumer<Script> steps) throws IOException {
    return run(ALL, Layout.Status.RECORDING, steps);
  }

  private static Script.Side client(Script script, boolean selects) {
    Script.Side client = script.connect("client", "server").onThreadOfItsOwn();
    return selects ? client.select() : client;
  }

  private static Script.Side await(Script.Side client, boolean selects) {
    return selects ? client : client.blockInRead();
  }

  private static JsonObject peer(Path trace, String process) {
    return Outcome.of("show", "--summary", "--json", "--process", process, trace)
        .json()
        .getAsJsonArray("peers")
        .get(0)
        .getAsJsonObject();
  }

  private static JsonObject slowest(JsonObject peer) {
    return peer.getAsJsonArray("slowest").get(0).getAsJsonObject();
  }

  private static long millis(JsonObject object, String field) {
    return object.get(field).getAsLong() / MILLI;
  }
}
