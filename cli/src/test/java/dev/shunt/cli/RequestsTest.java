package dev.shunt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.shunt.cli.Dialogues.Dialogue;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading connections as requests. */
class RequestsTest extends Scripted {
  private static final int SEEDS = Integer.getInteger("seeds", 40);

  @ParameterizedTest
  @MethodSource("dev.shunt.cli.Dialogues#all")
  void eachRequestHasItsOwnAnswerHoweverTheBytesAreCut(Dialogue dialogue) throws IOException {
    Path whole = play(dialogue.turns(), new Random(0), Integer.MAX_VALUE);
    for (int longest : new int[] {Integer.MAX_VALUE, 1, 7, 50}) {
      Path trace = play(dialogue.turns(), new Random(longest), longest);
      for (String end : List.of("client", "server")) {
        assertThat(requests(trace, end))
            .as("%s, in pieces of %d", end, longest)
            .containsExactlyInAnyOrderElementsOf(dialogue.requests());
      }
      diff(whole, trace).exits(0);
    }
    assertThat(Outcome.of("show", "--json", "--summary", whole).out())
        .contains("\"protocol\":\"" + dialogue.protocol() + "\"");
  }

  @ParameterizedTest
  @MethodSource("dev.shunt.cli.Dialogues#all")
  void damagedPayloadIsSurvivedAndWhatFollowsIsStillRead(Dialogue dialogue) throws IOException {
    Path sound = play(dialogue.turns(), new Random(0), Integer.MAX_VALUE);
    int fellBack = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      List<String> turns = new ArrayList<>(dialogue.turns());
      for (int i = random.nextInt(3); i >= 0; i--) {
        int which = random.nextInt(turns.size());
        turns.set(which, mutated(turns.get(which), random));
      }
      turns.addAll(List.of("and then", "some more"));
      Path trace = play(turns, random, 1 << random.nextInt(10));

      fellBack +=
          Outcome.of("show", "--summary", trace).exits(0).out().contains("  and then") ? 1 : 0;
      assertThat(Outcome.of("explain", trace).status()).as("seed %d", seed).isLessThan(2);
      assertThat(diff(sound, trace).status()).as("seed %d", seed).isLessThan(2);
    }
    assertThat(fellBack).as("runs whose last turn was read as one").isGreaterThan(SEEDS / 4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"*2147483647\r\n", "$2147483647\r\n", "*1\r\n"})
  void anAnswerThatPromisesTooMuchTakesNoRoom(String opening) throws IOException {
    Path trace =
        play(
            List.of(Logins.redis("GET", "a"), opening.repeat(200_000)),
            new Random(0),
            Integer.MAX_VALUE);
    Outcome.of("show", "--summary", trace).exits(0).prints("\"GET a\" [still reading]");
  }

  @Test
  void aThreadLinksWhatItAsksToWhatItServes() throws IOException {
    Path trace =
        run(
            script -> {
              Script.Side customer =
                  script.connect("customer", "shop").say("GET /cart HTTP/1.1\r\n\r\n");
              script
                  .connect("shop", "cache", 6379)
                  .ask(Logins.redis("GET", "item:1"), "+a\r\n")
                  .ask(Logins.redis("GET", "item:2"), "+b\r\n");
              customer.peer.say("HTTP/1.1 204 OK\r\n\r\n");
            });
    assertThat(Outcome.of("show", "--summary", "--process", "shop", trace).out())
        .containsPattern("GET /cart\n +caused 2 requests to 127.0.0.1:6379, .*: GET item:\\?");
  }

  @Test
  void requestsThatOverlapMayChangePlacesButOthersMayNot() throws IOException {
    String a = Logins.redis("GET", "a");
    String b = Logins.redis("GET", "b");
    Path overlapping = talk(client -> client.select().ask(a + b, "+1\r\n+2\r\n"));
    diff(overlapping, talk(client -> client.select().ask(b + a, "+2\r\n+1\r\n"))).exits(0);
    diff(overlapping, talk(client -> client.select().ask(b + a, "+1\r\n+2\r\n")))
        .exits(1)
        .prints("what server sent to client", ", in \"GET a\"");
    diff(
            overlapping,
            talk(client -> client.select().write(b + a).peer.read(b + b).say("+2\r\n+1\r\n")))
        .exits(1);
    diff(
            talk(client -> client.ask(a, "+1\r\n").ask(b, "+2\r\n")),
            talk(client -> client.ask(b, "+2\r\n").ask(a, "+1\r\n")))
        .exits(1);
  }

  @Test
  void masksMayBeForOnePeer() throws IOException {
    Path first = toTwoServers("id=1", "id=1");
    diff(first, toTwoServers("id=2", "id=1"), "--mask-for", "5432=id=\\d").exits(0);
    diff(first, toTwoServers("id=1", "id=2"), "--mask-for", "5432=id=\\d").exits(1);
    diff(first, toTwoServers("id=1", "xx=2"), "--ignore-content-for", "cache").exits(0);
    diff(first, toTwoServers("id=2", "id=1"), "--ignore-content-for", "127.0.0.1:6379").exits(1);
    diff(
            toTwoServers("\r\nDate: a", ""),
            toTwoServers("\r\nDate: bb", ""),
            "--preset-for",
            "sql=HTTP")
        .exits(0);
    diff(first, first, "--ignore-content-for", "cahce")
        .failsWith("no connection has the peer 'cahce'");
    diff(first, first, "--mask-for", "id").failsWith("takes PEER=REGEX");
    diff(first, first, "--preset-for", "sql=htp").failsWith("unknown preset");
  }

  @Test
  void grepLeavesOutTheConnectionsWithoutAMatch() throws IOException {
    assertThat(Outcome.of("show", "--grep", "needle", toTwoServers("hay", "needle")).out())
        .contains("\nc2 app")
        .doesNotContain("\nc1 app");
  }

  private Path toTwoServers(String sql, String cache) throws IOException {
    return run(
        script -> {
          script.connect("app", "sql", 5432).say(sql);
          script.connect("app", "cache", 6379).say(cache);
        });
  }

  private static String mutated(String turn, Random random) {
    int at = random.nextInt(turn.length());
    int end = Math.min(turn.length(), at + 1 + random.nextInt(4));
    return turn.substring(0, at)
        + switch (random.nextInt(4)) {
          case 0 -> "\177\377\377\377".substring(0, end - at);
          case 1 -> turn.substring(at, end).repeat(2 + random.nextInt(50));
          case 2 -> at == 0 ? "?" : "";
          default ->
              random
                  .ints(end - at, 0, 256)
                  .mapToObj(Character::toString)
                  .collect(Collectors.joining());
        }
        + turn.substring(end);
  }

  private Path play(List<String> turns, Random random, int longest) throws IOException {
    return talk(
        client -> {
          client.select();
          for (int i = 0; i < turns.size(); i++) {
            String turn = turns.get(i);
            for (int from = 0, to; from < turn.length(); from = to) {
              to = from + Math.min(turn.length() - from, 1 + random.nextInt(longest));
              (i % 2 == 0 ? client : client.peer).say(turn.substring(from, to));
            }
          }
        });
  }

  private static List<String> requests(Path trace, String process) {
    List<String> found = new ArrayList<>();
    JsonObject peer =
        Outcome.of("show", "--summary", "--json", "--process", process, trace)
            .json()
            .getAsJsonArray("peers")
            .get(0)
            .getAsJsonObject();
    for (JsonElement each : peer.getAsJsonArray("shapes")) {
      JsonObject shape = each.getAsJsonObject();
      assertThat(shape.get("protocol").isJsonNull()).as("%s is a turn", shape).isFalse();
      shape
          .getAsJsonObject("statuses")
          .asMap()
          .forEach(
              (status, count) ->
                  found.addAll(
                      Collections.nCopies(
                          count.getAsInt(), shape.get("shape").getAsString() + " " + status)));
    }
    return found;
  }
}
