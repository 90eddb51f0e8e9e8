package dev.shunt.cli.explain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SocketTimesTest {
  @Test
  void onlyASocketThatSpokeLastIsUnanswered() {
    String socket =
        "ESTAB 0 0 [::ffff:127.0.0.1]:%d [::ffff:127.0.0.1]:80 cubic rtt:0.05/0.02 bytes_sent:90 bytes_received:40 lastsnd:%d lastrcv:%d lastack:%d pacing_rate 1bps";
    List<String> lines =
        List.of(
            socket.formatted(1, 5000, 9000, 5000),
            socket.formatted(2, 5000, 4990, 4990),
            socket.formatted(3, 5000, 5000, 5000),
            socket.formatted(4, 5000, 5000, 4960));

    assertThat(SocketTimes.parse(lines, 0).sendTimes())
        .containsOnlyKeys(List.of(1, 80), List.of(4, 80))
        .containsValue(-5_000_000_000L);
  }
}
