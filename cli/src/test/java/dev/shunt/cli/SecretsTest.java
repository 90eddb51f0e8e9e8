package dev.shunt.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.shunt.core.format.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** No command shows a credential unless it is asked to. */
class SecretsTest extends Scripted {
  private static final String SECRET = secret(new Random(0));
  private static final int SEEDS = Integer.getInteger("seeds", 12);

  /** Nothing else in any output has these letters, so even one of them is a leak. */
  private static String secret(Random random) {
    return random
        .ints(12, 0, 2)
        .mapToObj(index -> "JZ".substring(index, index + 1))
        .collect(Collectors.joining());
  }

  @Test
  void credentialsThatAreSplitAnywhereAreInNoOutput() throws IOException {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      String secret = secret(random);
      int longest = 1 << random.nextInt(8);
      Path first = splitRun(secret, random, longest);
      Path second = splitRun(secret.replace('J', 'Q'), random, longest);
      for (Map.Entry<String, String> output : outputs(first, second).entrySet()) {
        assertThat(output.getValue())
            .as("seed %d, %s", seed, output.getKey())
            .doesNotContainPattern("[JZQ]{2}");
      }
      assertThat(streams(first))
          .as("seed %d", seed)
          .allSatisfy(
              (end, bytes) ->
                  assertThat(bytes).doesNotContain("Z").doesNotContainPattern("(?<!ey)J"));
      assertThat(streams(first, "--reveal"))
          .allSatisfy((end, bytes) -> assertThat(bytes).contains(secret));
    }
  }

  @Test
  void everyCommandRevealsThemWhenAsked() throws IOException {
    Path first = splitRun(SECRET, new Random(1), Integer.MAX_VALUE);
    Path second = splitRun(SECRET.replace('J', 'Q'), new Random(1), Integer.MAX_VALUE);

    assertThat(outputs(first, second, "--reveal"))
        .allSatisfy((command, output) -> assertThat(output).as(command).containsPattern("[JZ]{6}"));
  }

  @Test
  void whatSurroundsACredentialStays() throws IOException {
    for (Logins.Login login : Logins.with(SECRET)) {
      Path trace =
          talk(client -> client.say(login.before().toArray(String[]::new)).say(login.message()));

      assertThat(Outcome.of("show", "--payload=all", trace).out())
          .as(login.name())
          .contains(login.kept())
          .doesNotContain("JZ", "ZJ");
    }
  }

  @Test
  void ordinaryTrafficIsLeftAlone() throws IOException {
    for (String message :
        List.of(
            "GET http://host:8080/a?author=b HTTP/1.1\r\nSec-WebSocket-Key: c\r\n\r\n",
            "{\"token_type\":\"a\",\"max_tokens\":5,\"key\":\"b\"}",
            Logins.redis("SET", "key", "value"),
            "Q" + Logins.sized("select 12345\0", 4) + "S" + Logins.sized("", 4),
            "P"
                + Logins.sized("\0EXPLAIN SELECT a FROM emp\0\0\0", 4)
                + "B"
                + Logins.sized("\0a\0b", 4))) {
      Path trace = talk(client -> client.say(message));

      assertThat(streams(trace).values()).containsOnly(message);
    }
    Path twoPosts = talk(client -> client.ask("password=a", "ok").say("POST /b HTTP/1.1\r\n"));
    Outcome.of("show", twoPosts).prints("password=*\"", "POST /b");
  }

  @Test
  void diffComparesTheRealBytesAndSaysWhyItShowsNone() throws IOException {
    diff(talk(client -> client.say("token=aaa")), talk(client -> client.say("token=aba")))
        .exits(1)
        .prints("differs at offset 7", "\"token=***\"", "lies in a credential", "--reveal");
  }

  @Test
  void grepFindsACredentialAndStillMasksIt() throws IOException {
    Outcome.of("show", "--grep", SECRET, talk(client -> client.say("token=" + SECRET)))
        .prints("token=****");
  }

  @Test
  void theHeadsThatAreKeptBeyondThePayloadAreMaskedOrDropped() throws IOException {
    Path trace =
        run(
            16,
            Layout.Status.RECORDING,
            script -> {
              for (String request : List.of("GET /?token=" + SECRET, SECRET)) {
                Script.Side client = script.connect("client", "server").ask("x".repeat(5000), "ok");
                if (request.equals(SECRET)) {
                  client.say("GET /?token=");
                  script.pause(1_000_000_000);
                }
                client.say(request).noteSlow(request).blockInRead();
              }
            });

    assertThat(Outcome.of("show", "--summary", trace).prints("GET /?token=****").out())
        .doesNotContain(SECRET);
  }

  @Test
  void aCaptureKeepsTheRealBytesAndIsPrivate() throws IOException {
    Path file = folder.resolve("run.pcapng");
    Outcome.of(
            "export", "--format=pcapng", "-o", file, talk(client -> client.say("token=" + SECRET)))
        .exits(0);

    assertThat(Files.readString(file, ISO_8859_1)).contains(SECRET);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  /** Each login on a connection of its own, cut differently at the two ends, and never answered. */
  private Path splitRun(String secret, Random random, int longest) throws IOException {
    return run(
        ALL,
        Layout.Status.RECORDING,
        script -> {
          for (Logins.Login login : Logins.with(secret)) {
            Script.Side client = script.connect("client", "server").onThreadOfItsOwn();
            client.peer.onThreadOfItsOwn();
            login.before().forEach(message -> client.ask(message, "go on"));
            for (String piece : pieces(login.message(), random, longest)) {
              client.write(piece);
              script.pause(random.nextInt(20) == 0 ? 300_000_000 : 0);
            }
            pieces(login.message(), random, longest).forEach(client.peer::read);
            client.blockInRead().peer.blockInRead();
          }
        });
  }

  private static List<String> pieces(String message, Random random, int longest) {
    List<String> pieces = new ArrayList<>();
    for (int from = 0; from < message.length(); from += pieces.get(pieces.size() - 1).length()) {
      pieces.add(
          message.substring(
              from, from + Math.min(message.length() - from, 1 + random.nextInt(longest))));
    }
    return pieces;
  }

  /** With hex turned into text, wherever it stands. */
  private Map<String, String> outputs(Path first, Path second, String... flags) throws IOException {
    Path page = folder.resolve("page.html");
    Map<String, String> outputs = new LinkedHashMap<>();
    for (String command :
        List.of(
            "show --payload=all A",
            "show --hex --payload=all A",
            "show --json --payload=all A",
            "show --summary A",
            "show --summary --json A",
            "explain A",
            "explain --json A",
            "diff --limit=999 A B",
            "diff --limit=999 --json A B",
            "report -o PAGE A",
            "report -o PAGE A B")) {
      Map<String, Object> names = Map.of("A", first, "B", second, "PAGE", page);
      Outcome outcome =
          Outcome.of(
              Stream.concat(
                      Stream.of(command.split(" ")).map(word -> names.getOrDefault(word, word)),
                      Stream.of(flags))
                  .toArray());
      assertThat(outcome.status()).as("%s", outcome).isLessThan(2);
      String text =
          command.contains("PAGE")
              ? Files.readString(page).replaceAll("sha256-[^']*", "")
              : outcome.out();
      outputs.put(
          command,
          Pattern.compile("(?<=\")(?:[0-9a-f]{2})++(?=\")")
              .matcher(text + outcome.err())
              .replaceAll(hex -> Matcher.quoteReplacement(decoded(hex.group()))));
    }
    return outputs;
  }

  /** What the client sent and the server received, put together again from {@code show}. */
  private static Map<String, String> streams(Path trace, String... flags) {
    Map<String, String> streams = new HashMap<>();
    Object[] command =
        Stream.concat(Stream.of("show", "--json", "--payload=all", trace), Stream.of(flags))
            .toArray();
    for (JsonElement element : Outcome.of(command).json().getAsJsonArray("calls")) {
      JsonObject call = element.getAsJsonObject();
      String what = call.get("process").getAsString() + " " + call.get("call").getAsString();
      if (call.has("payload") && (what.equals("client write") || what.equals("server read"))) {
        streams.merge(
            what + call.get("connection"),
            decoded(call.get("payload").getAsString()),
            String::concat);
      }
    }
    return streams;
  }

  private static String decoded(String hex) {
    return new String(HexFormat.of().parseHex(hex), ISO_8859_1);
  }
}
