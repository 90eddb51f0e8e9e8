package dev.shunt.it.recipes;

import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.github.tomakehurst.wiremock.WireMockServer;
import dev.shunt.junit.Fault;
import dev.shunt.junit.Faults;
import dev.shunt.junit.WithFaults;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two hosts on one port. It needs a network namespace of its own. */
@WithFaults
class FailoverRecipe {
  @AutoClose("stop")
  final WireMockServer primary = serve("127.0.0.2", "primary");

  @AutoClose("stop")
  final WireMockServer standby = serve("127.0.0.3", "standby");

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @Test
  void failsOver(Faults faults) throws Exception {
    assertEquals("primary", lookUp());
    try (Fault gone = faults.down("127.0.0.2")) {
      assertEquals("standby", lookUp());
    }
    try (Fault silent = faults.blackhole("127.0.0.2")) {
      assertEquals("standby", lookUp());
    }
    assertEquals("primary", lookUp());
  }

  /** The bug gives up on a host that is silent, rather than trying the next. */
  private String lookUp() throws IOException, InterruptedException {
    try {
      return ask("127.0.0.2", Duration.ofSeconds(3));
    } catch (IOException failure) {
      if (Planted.BUG && failure instanceof HttpTimeoutException) {
        throw failure;
      }
      return ask("127.0.0.3", Duration.ofMinutes(1));
    }
  }

  @BeforeEach
  void warmUp() throws Exception {
    ask("127.0.0.2", Duration.ofMinutes(1));
  }

  private String ask(String host, Duration timeout) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + host + ":8080/")).timeout(timeout).build();
    return http.send(request, HttpResponse.BodyHandlers.ofString()).body();
  }

  private static WireMockServer serve(String address, String answer) {
    WireMockServer server = new WireMockServer(options().bindAddress(address).port(8080));
    server.start();
    server.stubFor(get("/").willReturn(ok(answer)));
    return server;
  }
}
