package dev.shunt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PoolDiffTest extends Scripted {
  @Test
  void wholeConnectionsMatchInAnyOrderWithoutAmbiguity() throws IOException {
    assertThat(
            diff(pool("ab", "cd"), pool("cd", "ab"), "--json")
                .exits(0)
                .json()
                .get("ambiguous")
                .getAsBoolean())
        .isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "client", "server"})
  void exchangesMayMoveAndItIsSaid(String process) throws IOException {
    Path first = pool("abc", "def");
    Path second = pool("ea", "", "cfb", "d");
    diff(first, second, "--process", process).exits(0).prints("ambiguous match", "as a pool");
    diff(first, second, "--process", process, "--pool", "never").exits(1);
  }

  @Test
  void aChangedAnswerIsFoundWhereverItWent() throws IOException {
    diff(pool("abc", "def"), pool("ea", "cfB", "d"))
        .exits(1)
        .prints(
            "what server sent to client differs at offset 10 (18 in the second run)",
            "1 difference");
  }

  @Test
  void aLostOrRepeatedExchangeIsADifference() throws IOException {
    diff(pool("abc", "def"), pool("ea", "cf", "d"))
        .exits(1)
        .prints("only the first run has this request", "GET b");
    diff(pool("abc", "def"), pool("ea", "cfb", "da"))
        .exits(1)
        .prints("only the second run has this request");
  }

  @Test
  void anotherOrderOnTheSameConnectionIsADifference() throws IOException {
    diff(pool("ab"), pool("ba")).exits(1).prints("differs at offset 4");
    diff(pool("ab", "cd"), pool("ba", "dc")).exits(1);
    diff(pool("ab"), pool("ba"), "--pool", "always").exits(0);
  }

  @Test
  void connectionsThatAreNeverReusedAreNoPool() throws IOException {
    diff(pool("a"), pool("a", "")).exits(1).prints("only the second run has this connection");
  }

  @Test
  void aTieIsCalledAmbiguous() throws IOException {
    diff(pool("a", "b"), pool("x", "y")).exits(1).prints("This match is ambiguous");
  }

  /** A letter for each exchange. A capital asks the same, and gets another answer. */
  private Path pool(String... connections) throws IOException {
    return run(
        script -> {
          for (String letters : connections) {
            Script.Side client = script.connect("client", "server");
            letters
                .chars()
                .forEach(
                    letter ->
                        client.ask(
                            "GET " + (char) Character.toLowerCase(letter),
                            "=>" + (char) letter + " fine"));
          }
        });
  }
}
