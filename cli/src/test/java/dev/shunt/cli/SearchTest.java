package dev.shunt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.shunt.analysis.model.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Finding calls and slow exchanges with {@code show}. */
class SearchTest extends Scripted {
  private Path shop() throws IOException {
    return run(
        script -> {
          Script.Side client = script.connect("client", "server");
          for (int i = 0; i < 200; i++) {
            client.ask("GET " + i, "ok");
          }
          client.say("x".repeat(100) + "naïve needle").blockInRead();
          script.pause(3_000_000_000L);
          client.peer.say("late");
        });
  }

  @Test
  void theSummaryNamesTheSlowestExchange() throws IOException {
    Outcome.of("show", "--summary", shop())
        .exits(0)
        .prints(
            "client to server at 127.0.0.1:", "201 requests, 3 s in all", "3 s at 0.00", "\"xxxx");
    JsonObject peer =
        Outcome.of("show", "--summary", "--json", "--process", "client", shop())
            .json()
            .getAsJsonArray("peers")
            .get(0)
            .getAsJsonObject();
    assertThat(peer.get("p99").getAsLong()).isLessThan(100_000);
    assertThat(peer.getAsJsonArray("slowest")).hasSize(5);
    Outcome.of("show", "--summary", "--since", "2s", shop()).prints(": 1 request,");
  }

  @ParameterizedTest
  @CsvSource({
    "--grep,needle,2",
    "--grep,GET 19\\d,20",
    "--since,2,2",
    "--since,-1s,2",
    "--since,1970-01-01T00:00:02Z,2",
    "--until,1ns,0",
    "--thread,m*,806"
  })
  void flagsPickCalls(String flag, String value, int calls) throws IOException {
    assertThat(
            Outcome.of("show", "--json", flag, value, shop())
                .exits(0)
                .json()
                .getAsJsonArray("calls"))
        .hasSize(calls);
  }

  @Test
  void aCallThatNeverReturnedCanBeSlowButQuickRepeatsAreNot() throws IOException {
    Path trace =
        killed(
            client -> {
              client.ask("a", "b").blockInRead();
              client.peer.poll(3_000_000_000L).close();
            });
    assertThat(
            Outcome.of("show", "--json", "--slower-than", "1s", trace)
                .json()
                .getAsJsonArray("calls"))
        .singleElement()
        .asString()
        .contains("neverReturned");
  }

  @Test
  void badFlagsAreNamed() throws IOException {
    Outcome.of("show", "--grep", "(", shop()).failsWith("bad --grep");
    Outcome.of("show", "--since", "10:15", shop()).failsWith("expected a date and time");
    Outcome.of("show", "--since", "2s", "--until", "1s", shop()).failsWith("is after");
    Outcome.of("show", "--slower-than", "5", shop()).failsWith("with a unit");
    Outcome.of("show", "--thread", "mian", shop()).failsWith("no thread matches");
    Outcome.of("show", "--summary", "--grep", "a", shop()).failsWith("--summary leaves out");
  }

  @Test
  void severalTracesAreOneRun() throws IOException {
    List<Path> files = Trace.filesIn(shop());
    assertThat(Outcome.of("show", "--summary", files.get(0), files.get(1), files.get(0)).out())
        .containsOnlyOnce("\nc1 ")
        .doesNotContain("not traced");
    diff(files.get(0) + ":" + files.get(1), shop()).exits(0);
  }

  @Test
  void presetsMaskWhatDiffersByNature() throws IOException {
    String answer = "HTTP/1.1 200 OK\r\nDate: %s\r\nX-Request-Id: %s\r\n\r\n%s";
    Path first = talk(client -> client.ask("GET", answer.formatted("Mon", "a", "body")));
    Path second = talk(client -> client.ask("GET", answer.formatted("Tuesday", "bb", "body")));
    diff(first, second).exits(1);
    diff(first, second, "--preset", "HTTP").exits(0);
    diff(
            first,
            talk(client -> client.ask("GET", answer.formatted("Mon", "a", "bodY"))),
            "--preset",
            "http")
        .exits(1);
    diff(
            talk(client -> client.ask("?", "K\0\0\0\f1234567\nZ")),
            talk(client -> client.ask("?", "K\0\0\0\f87654321Z")),
            "--preset",
            "postgres")
        .exits(0);
  }

  @Test
  void untracedServersAreKeptApart() throws IOException {
    diff(toTwoServers(5432, 6379), toTwoServers(6379, 5432), "--process", "app").exits(1);
    diff(toTwoServers(5432, 6379), toTwoServers(40_001, 40_000)).exits(0);
  }

  private Path toTwoServers(int sqlPort, int cachePort) throws IOException {
    return Trace.filesIn(
            run(
                script -> {
                  script.connect("app", "sql", sqlPort).ask("SELECT", "1");
                  script.connect("app", "cache", cachePort).ask("GET", "2");
                }))
        .get(0);
  }
}
