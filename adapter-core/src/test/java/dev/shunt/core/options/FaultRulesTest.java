package dev.shunt.core.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultRulesTest {
  @Test
  void aFileMayHaveComments(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("rules"),
            "\uFEFF# a + b: the link\r\n\r\n  #latency\r\nstall:port=1  # slow + more\r\neof\t#why\r\nreset:contains=order #5\r\nreset:request=PUT /a # once\n");

    assertThat(parse("@" + file))
        .extracting(rule -> rule.text)
        .containsExactly("stall:port=1", "eof", "reset:contains=order #5", "reset:request=PUT /a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "reset:jitter=1ms; 'reset:jitter=1ms'. It takes port, host",
        "latency:jiter=1ms; did you mean 'jitter'?",
        "stall:timeout=1s; did you mean 'time'?",
        "toxic; unknown fault 'toxic'. 'shunt help faults'",
        "black-hole; did you mean 'blackhole'?",
        "partition; needs the nodes to part",
        "down:host=5432; such as localhost:5432",
        "down:host=http://db:80; not a URL",
        "down:host=db:post; expected ports",
        "down:host=a||b; expected a value",
        "reset:request=A:answer=B; has two aims",
        "reset:request=A:direction=in; needs no direction",
        "flaky:side=server; only the client's end",
        "reset:side=dialler; it takes client, server, both",
        "reset:request=; expected a value",
        "# nothing; at least one rule"
      })
  void aBadRuleNamesItsCause(String rule, String cause) {
    assertThatThrownBy(() -> parse(rule))
        .isInstanceOf(OptionException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "db; db; true",
        "DB; db; true",
        "db; db2; false",
        "db:5432; db; true",
        "db:80; db; false",
        "a:80|db:5432; db; true",
        "a, db; db; true",
        "10.0.0.1+10.0.0.2; 10.0.0.2; true",
        "10.0.*; 10.0.7.7; true",
        "localhost; 127.0.0.1; true",
        "localhost; 127.0.0.2; false",
        "::1; 0:0:0:0:0:0:0:1; true",
        "[::1]:5432; 0:0:0:0:0:0:0:1; true",
        "[::1]:80; 0:0:0:0:0:0:0:1; false",
        "*myid=1*; Peer[myid=1](x); true"
      })
  void hostsAreReadAsPeopleTypeThem(String typed, String name, boolean included) {
    FaultRule rule = parse("stall:host=" + typed + ":time=1s").get(0);

    assertThat(rule.target.host.include(List.of(name), 5432, false)).isEqualTo(included);
    assertThat(rule.nanos).isEqualTo(1_000_000_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "commit; COMMIT; true",
        "COMMIT; select committed; false",
        "POST /pay; POST /pay?id=7; true",
        "POST /pay; POST /payments; false",
        "GET user:1; GET user:1; true",
        "GET user:1; GET user:12; false",
        "insert into; /* load */ INSERT   INTO a; true",
        "*orders; select * from orders o; true",
        "GET /a?b=(1); GET /a?b=(1); true",
        "GET /é; GET /é; true"
      })
  void aRequestIsKnownByItsFirstWords(String typed, String name, boolean matches) {
    assertThat(parse("reset:request=" + typed + ":count=2").get(0).aim.request.matches(name, true))
        .isEqualTo(matches);
  }

  @Test
  void everyKeyOfEveryKindIsDescribed() {
    assertThat(Stream.of(FaultKind.values()).flatMap(kind -> kind.keys().stream()).distinct())
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(FaultKey.values()).map(key -> key.label).toList());
  }

  private static List<FaultRule> parse(String rules) {
    return FaultRules.parse(new Setting("faults", rules), Map.of());
  }
}
