package dev.shunt.cli.export;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.text.Text;
import org.junit.jupiter.api.Test;

class EndpointTest {
  @Test
  void readsBothFamiliesAndDropsAScope() {
    assertThat(Endpoint.parse("127.0.0.1:80").map(Text::endpoint)).contains("127.0.0.1:80");
    assertThat(Endpoint.parse("[0:0:0:0:0:0:0:1%gone0]:65535").map(Text::endpoint))
        .contains("[0:0:0:0:0:0:0:1]:65535");
  }

  @Test
  void refusesAllElse() {
    assertThat(new String[] {"", "localhost:80", "127.0.0.1", "127.0.0.1:65536", "[::1:80"})
        .allMatch(text -> Endpoint.parse(text).isEmpty());
  }
}
