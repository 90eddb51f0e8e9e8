package dev.shunt.cli.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.analysis.explain.Finding;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.Layout;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.core.format.Values;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Most tests show a rule from both sides: what it lets pass, and the step that makes a finding. */
class ExplanationTest {
  private static final long SECOND = 1_000_000_000;

  @TempDir Path folder;

  private final Play play = new Play("client");
  private final Play.Side client = play.client;
  private final Play.Side server = play.server;

  @Test
  void aReaderThreadIsIdleButTheAskingThreadIsDeadlocked() throws IOException {
    play.roundTrips(3);
    server.blockInRead();
    client.thread = 2;
    client.blockInRead();
    assertThat(sentences()).isEmpty();

    client.add(RecordType.AVAILABLE, Phase.RETURN);
    client.thread = 1;
    client.blockInRead();
    assertThat(sentences()).singleElement().asString().contains("both wait to read");
  }

  @Test
  void betweenSelectorsAnAcknowledgementNeedsNoAnswerButARequestDoes() throws IOException {
    play.roundTrips(3);
    client.say(9, server);
    client.select();
    server.select();
    assertThat(sentences()).isEmpty();

    client.say(100, server);
    client.select();
    server.select();
    assertThat(sentences()).singleElement().asString().contains("has had no answer");
  }

  @Test
  void aSlowAnswerIsAFindingUnlessItsRequestIsRenewed() throws IOException {
    play.roundTrips(5);
    askSlowly("GET /next?after=1");
    assertThat(sentences())
        .singleElement()
        .asString()
        .contains("\"GET /next?after=1\"", "took 10 s", "outside any socket");

    askSlowly("GET /next?after=22");
    assertThat(sentences()).isEmpty();
  }

  @Test
  void aBlockingCommandMayWait() throws IOException {
    play.roundTrips(5);
    askSlowly("*3\r\n$5\r\nBLPOP\r\n$4\r\njobs\r\n$1\r\n0\r\n");
    assertThat(sentences()).isEmpty();
  }

  @Test
  void aClientThatReadsLateHasNotWaited() throws IOException {
    play.roundTrips(5);
    client.say(100, server);
    server.write(100, 0);
    play.clock += 10 * SECOND;
    client.add(RecordType.READ, Phase.RETURN, 100, 1, 1, client.received).result = 100;
    assertThat(sentences()).isEmpty();
  }

  @Test
  void anAnswerMayBeReadBeforeItsRequestsWriteReturns() throws IOException {
    play.roundTrips(5);
    client.add(RecordType.WRITE, Phase.ENTER, 100, 1, 1);
    server.add(RecordType.READ, Phase.RETURN, 100, 1, 1).result = 100;
    client.thread = 2;
    server.say(100, client);
    client.blockInRead();
    client.thread = 1;
    client.write(100, 0);
    server.blockInRead();
    assertThat(sentences()).isEmpty();
  }

  @Test
  void writersWithReadersOfTheirOwnAreDeadlockedOnceNoThreadCanGoOn() throws IOException {
    play.roundTrips(1);
    client.say(100, server);
    for (Play.Side side : List.of(client, server)) {
      side.thread = 2;
      side.blockInRead();
    }
    assertThat(sentences()).isEmpty();

    client.add(RecordType.STILL, Phase.NOTE, 1).subject = 0;
    server.add(RecordType.STILL, Phase.NOTE, 1).subject = 0;
    assertThat(sentences()).singleElement().asString().contains("both wait to read");
  }

  @Test
  void theRestOfAShortWriteIsMissed() throws IOException {
    client.add(RecordType.WRITE, Phase.RETURN, 100, 1, 0, 0).result = 30;
    server.add(RecordType.READ, Phase.RETURN, 100, 1, 0, 0).result = 30;
    server.select();
    client.select();
    assertThat(sentences())
        .containsExactly("client never sent the last 70 bytes of a write on c1.");

    client.add(
        RecordType.INTEREST,
        Phase.RETURN,
        Play.SELECTOR,
        SelectionKey.OP_READ | SelectionKey.OP_WRITE);
    assertThat(sentences()).isEmpty();
  }

  private void askSlowly(String request) {
    client.add(RecordType.DATA, Phase.NOTE, Values.SENT, client.sent).setText(request);
    client.say(request.length(), server);
    client.blockInRead();
    play.clock += 10 * SECOND;
    server.say(100, client);
  }

  @Test
  void aOneWayStreamBetweenSelectorsMayPause() throws IOException {
    for (int i = 0; i < 10; i++) {
      client.say(100, server);
    }
    client.select();
    server.select();

    assertThat(sentences()).isEmpty();
  }

  @Test
  void nothingIsConcludedFromTheEndOfAnIncompleteFile() throws IOException {
    client.blockInRead();
    server.blockInRead();
    assertThat(sentences()).hasSize(1);

    play.serverStatus = Layout.Status.LIMIT_REACHED;
    assertThat(sentences()).isEmpty();
  }

  @Test
  void aCallBackToABusyThreadIsACycle() throws IOException {
    Play.Side callBack = server.sibling(2);
    Play.Side calledBack = client.sibling(2);
    Play.connect(callBack, calledBack, 81);
    client.say(100, server);
    client.blockInRead();
    callBack.write(10, 0);
    callBack.blockInRead();

    assertThat(sentences())
        .containsExactly(
            "The waits form a cycle: client waits for server to write to c1;"
                + " server waits for client to write to c2.");
  }

  @Test
  void bytesInTheRingAreAFaultOnlyOnceTheReaderHasOverslept() throws IOException {
    server.blockInRead();
    client.write(100, 100);
    assertThat(sentences()).isEmpty();

    play.clock += 2 * SECOND;
    server.thread = 2;
    server.add(RecordType.AVAILABLE, Phase.RETURN);
    assertThat(sentences()).singleElement().asString().contains("Shunt's own fault");
  }

  @Test
  void aGateMayStayOpenOnlyWhileTcpBytesAreDue() throws IOException {
    long open = 2;
    server.blockInRead();
    server.add(RecordType.GATE, Phase.NOTE, open, 100, 0, 5);
    assertThat(sentences()).isEmpty();

    server.add(RecordType.GATE, Phase.NOTE, open, 100, 0, 0);
    assertThat(sentences()).singleElement().asString().contains("100 bytes in the ring");
  }

  @Test
  void closingAlertsMayBeResetOnlyUnderTls() throws IOException {
    TraceRecord hello = client.add(RecordType.DATA, Phase.NOTE, Values.SENT, 0).setText("\26\3");
    server.add(RecordType.DATA, Phase.NOTE, Values.RECEIVED, 0).setText("\26\3");
    play.roundTrips(1);
    server.close();
    client.write(40, 0);
    TraceRecord failure = client.add(RecordType.WRITE, Phase.RETURN, 40);
    failure.result = Values.THROWN;
    failure.error = "java.io.IOException: Broken pipe";
    client.close();
    assertThat(sentences()).isEmpty();

    hello.setText("GET");
    assertThat(sentences()).singleElement().asString().endsWith("client went on writing.");
  }

  @Test
  void aClientMayCancelItsRequestButNotOverlookTheAnswer() throws IOException {
    play.roundTrips(2);
    client.say(100, server);
    server.write(200, 0);
    server.add(RecordType.READ, Phase.RETURN, 100, 1, 0).result = SocketCalls.WOULD_BLOCK;
    TraceRecord close = client.add(RecordType.CLOSE, Phase.RETURN);
    assertThat(sentences()).isEmpty();

    close.time += 2 * SECOND;
    assertThat(sentences()).singleElement().asString().endsWith("client closed without reading.");
  }

  @Test
  void aClientMayShutDownBetweenTheAnswersToTwoRequests() throws IOException {
    play.roundTrips(5);
    client.say(100, server);
    client.say(100, server);
    server.write(200, 0);
    client.add(RecordType.READ, Phase.RETURN, 1000, 1, 0, client.received).result = 200;
    server.write(200, 0);
    TraceRecord close = client.add(RecordType.CLOSE, Phase.RETURN);
    assertThat(sentences()).isEmpty();

    close.time += 2 * SECOND;
    assertThat(sentences()).singleElement().asString().endsWith("client closed without reading.");
  }

  @Test
  void aBodyAfterItsHeaderIsNoGoodbye() throws IOException {
    play.roundTrips(1);
    client.say(8, server);
    server.add(RecordType.READ, Phase.RETURN, 20).result = SocketCalls.WOULD_BLOCK;
    client.write(20, 0);
    client.close();
    server.close();

    assertThat(sentences())
        .containsExactly("client sent 20 bytes on c1 that server closed without reading.");
  }

  @Test
  void wakeUpsAreNoSpinWhileBytesMove() throws IOException {
    TraceRecord loop = server.add(RecordType.SELECT, Phase.REPEAT, -1, 1, SocketCalls.POLL_OUT);
    loop.subject = Play.SELECTOR;
    loop.repeats = 5000;
    loop.lastRepeatTime = loop.time + SECOND;
    assertThat(sentences()).singleElement().asString().contains("spins");

    play.roundTrips(100);
    assertThat(sentences()).isEmpty();
  }

  @Test
  void aSpinMayMoveFromThreadToThread() throws IOException {
    for (int turn = 0; turn < 3000; turn++) {
      server.thread = turn % 7;
      server.add(RecordType.SELECT, Phase.RETURN, -1, 1, SocketCalls.POLL_OUT).subject =
          Play.SELECTOR;
      play.clock += 100_000;
    }
    assertThat(play.explain(folder))
        .singleElement()
        .satisfies(
            finding ->
                assertThat(finding.evidence()).contains("the selects move from thread to thread"));
  }

  @Test
  void findingsOfOneCauseAreCounted() throws IOException {
    for (int i = 0; i < 30; i++) {
      Play.Side caller = client.sibling(2 + i);
      Play.Side called = server.sibling(2 + i);
      caller.thread = i;
      caller
          .add(RecordType.CONNECTED, Phase.NOTE, Values.ROLE_DIALLED)
          .setText("127.0.0.1:" + i + " 127.0.0.1:80");
      called
          .add(RecordType.CONNECTED, Phase.NOTE, Values.ROLE_ACCEPTED)
          .setText("127.0.0.1:80 127.0.0.1:" + i);
      caller.write(1000 + i, 0);
      called.close();
      caller.close();
    }
    assertThat(play.explain(folder))
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.count()).isEqualTo(30);
              assertThat(finding.connections()).hasSize(30);
            });
  }

  @Test
  void handlersThatWereStuckBeforeAnAttachAreOneFinding() throws IOException {
    server.records.get(0).add(1).add(0).add(0).add(1);
    server
            .add(RecordType.STACK, Phase.NOTE)
            .setText(
                "shop.Cart.add(Cart.java:7)\njakarta.servlet.http.HttpServlet.service(HttpServlet.java:1)")
            .subject =
        5;
    for (long thread = 1; thread <= 20; thread++) {
      server.thread = thread;
      server.add(RecordType.THREAD, Phase.NOTE).setText("worker-" + thread).subject = 0;
      server.add(RecordType.SIGHTING, Phase.NOTE, Values.STATE_PARKED, 5, 0, 2 * SECOND, -1)
              .subject =
          0;
    }
    assertThat(play.explain(folder))
        .singleElement()
        .satisfies(finding -> assertThat(finding.count()).isEqualTo(20));
  }

  @Test
  void threadsMayWaitForEachOthersLocks() throws IOException {
    client.add(RecordType.STACK, Phase.NOTE).setText("shop.Ledger.move(Ledger.java:7)").subject = 5;
    for (long thread = 1; thread <= 2; thread++) {
      assertThat(sentences()).isEmpty();
      client.thread = thread;
      client.add(
                  RecordType.SIGHTING,
                  Phase.NOTE,
                  Values.STATE_PARKED,
                  5,
                  3 - thread,
                  2 * SECOND,
                  2 * SECOND)
              .subject =
          0;
    }
    assertThat(sentences()).containsExactly("2 threads of client wait for each other's locks.");
  }

  @Test
  void aConnectThatTimesOutHasFailed() throws IOException {
    Play.Side second = client.sibling(2);
    second.add(RecordType.CONNECT, Phase.RETURN).setText("127.0.0.1:81").result =
        SocketCalls.WOULD_BLOCK;
    second.add(RecordType.AWAIT, Phase.RETURN, SocketCalls.POLL_OUT, 50_000_000).duration =
        50_000_000;
    second.close();

    assertThat(sentences())
        .containsExactly("client could not connect to 127.0.0.1:81: no answer came.");
  }

  @Test
  void anInterestInWritingIsNoWaitOnceTheSocketHasHadRoom() throws IOException {
    for (Play.Side side : List.of(client, server)) {
      side.records.get(1).reset(RecordType.CONNECTED, Phase.NOTE, 1).add(Values.ROLE_FOUND);
    }
    client.records.get(1).setText("127.0.0.1:1 127.0.0.1:2");
    server.records.get(1).setText("127.0.0.1:2 127.0.0.1:1");
    server.add(RecordType.INTEREST, Phase.RETURN, Play.SELECTOR, SelectionKey.OP_WRITE);
    server.add(RecordType.SELECT, Phase.ENTER, -1).subject = Play.SELECTOR;
    assertThat(sentences()).singleElement().asString().contains("server sent bytes");

    server.add(RecordType.SELECT, Phase.RETURN, -1, 1, SocketCalls.POLL_OUT).subject =
        Play.SELECTOR;
    server.add(RecordType.SELECT, Phase.ENTER, -1).subject = Play.SELECTOR;
    assertThat(sentences()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aClientMayLeaveWithAResetButNotInAnExchange(boolean inExchange) throws IOException {
    play.roundTrips(3);
    if (inExchange) {
      client.say(100, server);
      client.blockInRead();
    }
    client.add(RecordType.SET_OPTION, Phase.RETURN).setText("SO_LINGER=0");
    play.clock += 2 * SECOND;
    client.close();
    TraceRecord failure = server.add(RecordType.READ, Phase.RETURN, 100, 1, 1);
    failure.result = Values.THROWN;
    failure.error = "java.net.SocketException: Connection reset";
    assertThat(sentences()).hasSize(inExchange ? 1 : 0);

    client.records.subList(1, client.records.size()).clear();
    assertThat(sentences()).as("with the server alone on record").hasSize(inExchange ? 1 : 0);
  }

  @Test
  void aServerThatClosedBeforeTheRequestDidNotOverlookIt() throws IOException {
    play.roundTrips(1);
    server.close();
    client.write(500, 0);
    assertThat(sentences())
        .containsExactly("client sent 500 bytes on c1 after server had closed it.");

    client.records.get(client.records.size() - 1).duration = 1500;
    assertThat(sentences()).singleElement().asString().endsWith("server closed without reading.");
  }

  @Test
  void aListenerThatIsOlderThanTheTraceHasAName() throws IOException {
    server.sibling(7).add(RecordType.ACCEPT, Phase.ENTER);

    assertThat(play.explanation(folder).waits())
        .singleElement()
        .asString()
        .contains("in accept on socket #7 since");
  }

  @Test
  void aNameCannotSteerTheTerminal() throws IOException {
    Play hostile = new Play("\033[2J");
    hostile.client.write(100, 0);

    Finding finding = hostile.explain(folder).get(0);
    assertThat(finding.sentence()).startsWith("\\u001b[2J sent");
    assertThat(finding.evidence()).noneMatch(line -> line.contains("\033"));
  }

  @Test
  void recordsInAnyOrderAreSurvived() throws IOException {
    Set<Finding.Kind> seen = EnumSet.noneOf(Finding.Kind.class);
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      Play chaos = new Play("client");
      for (int i = random.nextInt(40); i >= 0; i--) {
        RecordType type = anyOf(random, RecordType.values());
        if (type != RecordType.PROCESS) {
          Phase phase =
              type.isCall() ? anyOf(random, Phase.ENTER, Phase.RETURN, Phase.REPEAT) : Phase.NOTE;
          Play.Side side = random.nextBoolean() ? chaos.client : chaos.server;
          TraceRecord record = side.add(type, phase, random.longs(6, -1, 5).toArray());
          record.result = random.nextInt(-5, 5);
          record.error = record.result == Values.THROWN ? "Connection reset" : "";
          record.insideRepeat = random.nextBoolean();
          record.subject = random.nextInt(4) == 0 ? random.nextInt(3) : 1;
          chaos.clock += random.nextInt(200_000_000);
        }
      }
      chaos.explain(Files.createTempDirectory(folder, "")).forEach(f -> seen.add(f.kind()));
    }
    assertThat(seen).contains(Finding.Kind.RESET, Finding.Kind.UNREAD_BYTES);
  }

  @SafeVarargs
  private static <T> T anyOf(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private List<String> sentences() throws IOException {
    return play.explain(Files.createTempDirectory(folder, "")).stream()
        .map(Finding::sentence)
        .toList();
  }
}
