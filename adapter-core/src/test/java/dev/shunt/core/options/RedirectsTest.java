package dev.shunt.core.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedirectsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "5432:/h/pg+6379:/r", " 5432 : /h/pg + 6379: /r ", "5432:~/pg,6379:/r",
            "5432:/h/pg, 6379:/r",
        "6379:/r;5432:/h/pg+", "5432:/h/pg 6379:/r", "5432:/h/pg\r\n6379:/r\r\n",
            "5432:/h/pg+6379:/r+6379:/r"
      })
  void rulesAsPeopleTypeThemMeanTheSame(String typed) {
    assertThat(parse(typed)).isEqualTo(Map.of(5432, "/h/pg", 6379, "/r"));
  }

  @Test
  void aPathMayHoldSeparators() {
    assertThat(parse("1:/c++/a b,c:d")).isEqualTo(Map.of(1, "/c++/a b,c:d"));
  }

  @ParameterizedTest
  @CsvSource({
    "5432, PORT:PATH",
    "/run/x, PORT:PATH",
    "5432:, PORT:PATH",
    "0:/x, PORT:PATH",
    "65536:/x, PORT:PATH",
    "localhost:5432:/x, PORT:PATH",
    "5432:unix:///x, begin with /",
    "5432:@abstract, begin with /",
    "1:/a+1:/b, two rules",
    "1:/a+99999:/b, PORT:PATH"
  })
  void aBadRuleIsRefusedWithItsCause(String typed, String cause) {
    assertThatThrownBy(() -> parse(typed))
        .isInstanceOf(OptionException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aPathThatNoSocketCanHaveIsRefused() {
    assertThat(parse("1:/" + "x".repeat(105))).hasSize(1);
    assertThatThrownBy(() -> parse("1:/" + "é".repeat(53))).hasMessageContaining("106 bytes");
  }

  private static Map<Integer, String> parse(String rules) {
    return new Options("redirect=" + rules + ",log=info", new Properties(), Map.of("HOME", "/h"))
        .redirects;
  }
}
