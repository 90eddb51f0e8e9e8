package dev.shunt.it.recipes;

import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.postRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.urlEqualTo;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.github.tomakehurst.wiremock.WireMockServer;
import dev.shunt.it.harness.Sandbox;
import dev.shunt.junit.Faults;
import dev.shunt.junit.WithFaults;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A payment over HTTPS, in both versions of HTTP. */
@WithFaults
@ParameterizedClass
@EnumSource(HttpClient.Version.class)
class PaymentRecipe {
  @AutoClose("stop")
  final WireMockServer bank =
      new WireMockServer(
          options()
              .bindAddress("127.0.0.1")
              .httpDisabled(true)
              .dynamicHttpsPort()
              .keystorePath(System.getProperty("javax.net.ssl.trustStore"))
              .keystoreType("PKCS12")
              .keystorePassword(Sandbox.KEY_STORE_PASSWORD)
              .keyManagerPassword(Sandbox.KEY_STORE_PASSWORD));

  @Parameter HttpClient.Version version;
  private HttpClient http;

  @BeforeEach
  void start() {
    bank.start();
    bank.stubFor(post("/charges").inScenario("7").willSetStateTo("charged").willReturn(ok()));
    bank.stubFor(get("/charges/7").inScenario("7").whenScenarioStateIs("charged").willReturn(ok()));
    http = HttpClient.newBuilder().version(version).build();
  }

  @Test
  void chargesOnce(Faults faults) throws Exception {
    faults.inject("reset:answer=POST /charges");
    pay("7");
    assertEquals(1, faults.sent("POST /charges").size());
  }

  @Test
  void chargesAtAll(Faults faults) throws Exception {
    faults.inject("reset:request=POST /charges");
    pay("7");
    assertEquals(1, faults.sent("POST /charges").size());
  }

  @AfterEach
  void theBankAgrees() {
    assertEquals(1, bank.findAll(postRequestedFor(urlEqualTo("/charges"))).size());
  }

  /** The bug tries again without asking what has become of the first try. */
  private void pay(String order) throws IOException, InterruptedException {
    HttpRequest.Builder charge = to("/charges").POST(HttpRequest.BodyPublishers.ofString(order));
    try {
      send(charge);
    } catch (IOException unknown) {
      if (Planted.BUG || send(to("/charges/" + order)) != 200) {
        send(charge);
      }
    }
  }

  private HttpRequest.Builder to(String path) {
    return HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + bank.httpsPort() + path));
  }

  private int send(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<Void> response =
        http.send(request.build(), HttpResponse.BodyHandlers.discarding());
    assertEquals(version, response.version());
    return response.statusCode();
  }
}
