package dev.shunt.it.recipes;

import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.github.tomakehurst.wiremock.WireMockServer;
import dev.shunt.it.harness.Jars;
import dev.shunt.junit.Faults;
import dev.shunt.junit.WithFaults;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Fetches a page from WireMock under each rule of the manual's table. */
@WithFaults
class ToxicsRecipe {
  private static final String PAGE = "page ".repeat(800);
  private static final Pattern ROW = Pattern.compile("(?m)^\\| `(\\w+)` \\| `([^`]+)` \\|");

  @AutoClose("stop")
  private static final WireMockServer SITE =
      new WireMockServer(options().bindAddress("127.0.0.1").dynamicPort());

  /** What a client can get wrong. */
  private enum Mistake {
    NONE,
    NO_DEADLINE,
    HIDES_ERRORS,
    NO_LENGTH_CHECK,
    AWAITS_THE_END,
    ONE_READ
  }

  @BeforeAll
  static void start() throws IOException {
    SITE.start();
    SITE.stubFor(get("/").willReturn(ok(PAGE).withHeader("Content-Length", "" + PAGE.length())));
    for (Mistake mistake : List.of(Mistake.NONE, Mistake.NO_DEADLINE, Mistake.AWAITS_THE_END)) {
      assertEquals("the page", fetch(60_000, mistake));
    }
  }

  static Stream<Arguments> rows() throws IOException {
    return ROW.matcher(Files.readString(Jars.built("docs/recipes.md")))
        .results()
        .map(row -> Arguments.of(row.group(1), row.group(2)));
  }

  @ParameterizedTest
  @MethodSource("rows")
  void toxic(String toxic, String rules, Faults faults) {
    faults.inject(rules.replace("HOST", "localhost:" + SITE.port()));
    switch (toxic) {
      case "latency", "bandwidth" -> expect("SocketTimeoutException", 300, Mistake.NO_DEADLINE);
      case "down" -> expect("ConnectException", 60_000, Mistake.HIDES_ERRORS);
      case "reset_peer" -> expect("SocketException", 60_000, Mistake.HIDES_ERRORS);
      case "timeout", "limit_data" -> expect("EOFException", 60_000, Mistake.NO_LENGTH_CHECK);
      case "slow_close" -> expect("the page", 5000, Mistake.AWAITS_THE_END);
      case "slicer" -> expect("the page", 60_000, Mistake.ONE_READ);
      case "packet_loss" ->
          assertEquals(
              Set.of("the page", "SocketException"),
              Stream.generate(
                      () -> fetch(60_000, Planted.BUG ? Mistake.HIDES_ERRORS : Mistake.NONE))
                  .limit(40)
                  .collect(Collectors.toSet()));
      default -> throw new IllegalArgumentException(toxic);
    }
  }

  private static void expect(String outcome, int deadlineMillis, Mistake planted) {
    assertEquals(outcome, fetch(deadlineMillis, Planted.BUG ? planted : Mistake.NONE));
  }

  private static String fetch(int deadlineMillis, Mistake mistake) {
    long deadline = System.currentTimeMillis() + deadlineMillis;
    String got = "";
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), SITE.port())) {
      socket.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(UTF_8));
      byte[] bytes = new byte[8192];
      while (mistake == Mistake.ONE_READ
          ? got.isEmpty()
          : mistake == Mistake.AWAITS_THE_END || !got.endsWith(PAGE)) {
        long left = deadline - System.currentTimeMillis();
        if (left <= 0 && mistake != Mistake.NO_DEADLINE) {
          throw new SocketTimeoutException();
        }
        socket.setSoTimeout(mistake == Mistake.NO_DEADLINE ? 0 : (int) left);
        int count = socket.getInputStream().read(bytes);
        if (count < 0 && (mistake == Mistake.NO_LENGTH_CHECK || got.endsWith(PAGE))) {
          break;
        } else if (count < 0) {
          throw new EOFException();
        }
        got += new String(bytes, 0, count, UTF_8);
      }
    } catch (IOException failure) {
      if (mistake != Mistake.HIDES_ERRORS) {
        return failure.getClass().getSimpleName();
      }
    }
    return got.endsWith(PAGE) ? "the page" : "a part of the page";
  }
}
