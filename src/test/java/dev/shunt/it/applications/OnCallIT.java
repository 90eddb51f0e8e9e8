package dev.shunt.it.applications;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Diagnosis;
import dev.shunt.it.harness.Diagnosis.Finding;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each incident from one end alone: once traced from its start, and once attached to when it has
 * begun.
 */
class OnCallIT extends Serving {
  private static final String LINE = "\\(\\w+\\.java:\\d+\\)";
  private static final String LATE = "--for=1500ms";

  @AutoClose static final Neighbourhood SERVERS = new Neighbourhood();

  private final List<Socket> customers = new ArrayList<>();
  private Jvm traced;
  private Jvm untraced;

  @AfterEach
  void leave() throws IOException {
    for (Socket customer : customers) {
      customer.close();
    }
  }

  @Test
  void aHandlerWaitsForALock() throws Exception {
    visitShops("/book");

    String line = "Shop.book" + LINE + ", called from .*Shop.route" + LINE;
    for (Finding finding :
        List.of(
            fromTheStart(
                "unanswered",
                "received \"GET /book\" from 127.0.0.1.*" + line + ", and has not answered"),
            late(
                "unanswered",
                "serves a request, probably from 127.0.0.1.*"
                    + line
                    + ", and has not answered for at least"))) {
      assertThat(finding.evidence())
          .anyMatch(text -> text.matches("that lock is held by .*\"auditor\".*Shop.audit.*"));
    }
  }

  @Test
  void aHandlerWaitsOnAFutureForASilentPeer() throws Exception {
    visitShops("/pay");

    String peer = "127.0.0.1:" + SERVERS.port("http");
    assertThat(
            fromTheStart(
                    "unanswered",
                    "sent \"GET /silent\" to " + peer + ".*Shop.pay" + LINE + ", called from")
                .evidence())
        .anyMatch(text -> text.matches("wait 1 of 2: .*received \"GET /pay\".*"));
    late("unanswered", "waits, probably for " + peer + ".*Shop.pay" + LINE);
  }

  @Test
  void aPoolIsDrainedBehindOneQuery() throws Exception {
    visitShops("/report");
    traced.awaitLine("reporting");
    untraced.awaitLine("reporting");
    for (int i = 0; i < 5; i++) {
      visit("/balance");
    }

    String rest =
        ".*Shop.report"
            + LINE
            + ", called from .*no answer.* Behind it, 5 threads wait for the pool.";
    fromTheStart(
        "unanswered",
        "sent \"SELECT pg_sleep\\(3600\\)\" to 127.0.0.1:" + SERVERS.port("postgres") + rest);
    late("unanswered", "waits for 127.0.0.1:" + SERVERS.port("postgres") + rest);
  }

  @Test
  void oneRequestRunsAQueryThousandsOfTimes() throws Exception {
    startShops();
    get(traced, "/items");
    get(untraced, "/all-items");

    String line = " times, from .*Shop.query" + LINE + ", called from .*Shop.listItems";
    fromTheStart(
        "repeated-request",
        "\"SELECT filler FROM pgbench_accounts WHERE aid = \\?\".* 3,000"
            + line
            + ".*to serve \"GET /items\"");
    assertThat(sandbox.shunt("show", "--summary", "t").run().stdout())
        .anyMatch(text -> text.matches(" *caused 3,000 requests to .*SELECT filler.*"));
    late("repeated-request", line);
  }

  @Test
  void oneCallOfGrpcIsStuckAmongHealthyOnes() throws Exception {
    startErrands("grpc", "grpc");

    String line = ".*Stock.call" + LINE + ", called from .*Errands";
    fromTheStart(
        "unanswered",
        "\"buyer\" sent \"shop.Stock/Reserve\" to 127.0.0.1:" + SERVERS.port("grpc") + line);
    late("unanswered", "\"buyer\" waits, probably for 127.0.0.1:" + SERVERS.port("grpc") + line);
  }

  @Test
  void aHandlerOfGrpcIsStuckAmongHealthyOnes() throws Exception {
    startShops();
    for (Jvm shop : List.of(traced, untraced)) {
      SERVERS.java(sandbox, "Errands", "grpc", shop.awaitLine("grpc ")).start().awaitLine("ready");
    }

    String line = ".*Web.forever" + LINE + ", called from .*Stock.reserve";
    fromTheStart("unanswered", "received \"shop.Stock/Reserve\"" + line);
    late("unanswered", "serves a request" + line);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      value = {
        "half|http|unanswered|sent \"GET /half\".*Errands.fetch.*has had \\d+ bytes of the answer, but no more|waits for 127.*Errands.fetch",
        "tls|https|unanswered|bytes of TLS to 127.*Errands.fetch.*no answer|waits for 127.*Errands.fetch",
        "future|http|unanswered|\"main\" sent \"GET /silent\".*Errands.awaitFuture|\"main\" waits, probably for 127.*Errands.awaitFuture",
        "crawl|http|unclosed|has 20 connections .* last used in .*Errands.crawl.* 1 thread waits for the pool|has 20 connections .* 1 thread waits for the pool",
        "loop|redis|unread-bytes|event loop.*Errands.lookUpTax.*the answer to \"GET tax\".*lies unread|event loop.*Errands.lookUpTax.*an answer .*lies unread",
        "batch|postgres|blocked-write|unable to write .* for [\\d.]+ s, in .*Errands.insertBatch.*input wait unread|for at least [\\d.]+ s, in .*Errands.insertBatch.*input wait unread",
        "stale|http|stale-connection|sent \"GET /hasty\".*Errands.fetch.*idle for [\\d.]+ s|sent \"GET /hasty\".*Errands.fetch.*idle for",
        "poll|split|delayed-ack|40 ms.*Errands.fetch.*the server at .* needs TCP_NODELAY|40 ms.*the server at .* needs TCP_NODELAY",
        "two-writes|redis|delayed-ack|Errands.askInTwoWrites.*40 ms.*Errands needs TCP_NODELAY|Errands.askInTwoWrites.*40 ms.*Errands needs TCP_NODELAY"
      })
  void aClientIsInTrouble(
      String errand, String server, String kind, String fromTheStart, String late)
      throws Exception {
    startErrands(errand, server);

    fromTheStart(kind, fromTheStart);
    late(kind, late);
  }

  @Test
  void connectionsPileUpWhereNoPoolSetsALimit() throws Exception {
    SERVERS
        .java(sandbox, "Errands", "leak", SERVERS.port("http"))
        .dummy("trace=t")
        .start()
        .awaitLine("done");

    fromTheStart(
        "unclosed",
        "has \\d\\d connections .* never closed; they were last used in .*Errands.crawl");
  }

  @Test
  void aServersOwnWritesAreHeld() throws Exception {
    traced = shop().dummy("trace=t").start();
    SERVERS.java(sandbox, "Errands", "poll", traced.awaitLine("split ")).start().awaitLine("ready");

    fromTheStart("delayed-ack", "Shop sends its answers .*Peers.*40 ms.*Shop needs TCP_NODELAY");
  }

  @Test
  void anIdleServiceHasNoFindingAndSaysWhatIsUnseen() throws Exception {
    untraced = shop().start();
    get(untraced, "/balance");
    customers.get(0).getInputStream().read();

    assertThat(sandbox.shunt("explain", LATE, untraced.pid()).run().stdout())
        .startsWith("No finding in 2 connections.", "What it could not see:")
        .anyMatch(line -> line.contains("2 connections: silent since before tracing began"));
  }

  private void startErrands(String errand, String server) throws Exception {
    traced =
        SERVERS.java(sandbox, "Errands", errand, SERVERS.port(server)).dummy("trace=t").start();
    untraced = SERVERS.java(sandbox, "Errands", errand, SERVERS.port(server)).start();
    traced.awaitLine("ready");
    untraced.awaitLine("ready");
  }

  private JvmCommand shop() throws Exception {
    return SERVERS.java(sandbox, "Shop", SERVERS.port("postgres"), SERVERS.port("http"));
  }

  private void startShops() throws Exception {
    traced = shop().dummy("trace=t").start();
    untraced = shop().start();
  }

  private void visitShops(String path) throws Exception {
    startShops();
    visit(path);
  }

  private void visit(String path) throws Exception {
    get(traced, path);
    get(untraced, path);
  }

  private void get(Jvm shop, String path) throws Exception {
    Socket customer =
        new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(shop.awaitLine("http ")));
    customers.add(customer);
    customer
        .getOutputStream()
        .write(("GET " + path + " HTTP/1.1\r\nHost: shop\r\n\r\n").getBytes(UTF_8));
    shop.awaitLine("serving " + path);
  }

  private Finding fromTheStart(String kind, String sentence) throws Exception {
    return ofKind(kind, Diagnosis.await(sandbox, sentence, "t"));
  }

  private Finding late(String kind, String sentence) throws Exception {
    return ofKind(kind, Diagnosis.await(sandbox, sentence, LATE, untraced.pid()));
  }

  private static Finding ofKind(String kind, Finding finding) {
    assertThat(finding.kind()).as("%s", finding).isEqualTo(kind);
    return finding;
  }
}
