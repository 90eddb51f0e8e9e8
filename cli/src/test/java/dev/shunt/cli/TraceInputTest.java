package dev.shunt.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.shunt.analysis.model.Trace;
import dev.shunt.core.format.Layout;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceReader;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.core.format.TraceWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the commands make of an old trace, and of files that are no longer one. */
class TraceInputTest extends Scripted {
  /** Both ends of three round trips under the adapter. Never record it again: it must stay old. */
  private static final Path SAMPLE = Path.of("src/test/resources/format-1.shunt");

  /** The last part of a rolling trace, which restates an older deadlock. It must stay old too. */
  private static final Path ROLLED = Path.of("src/test/resources/format-1-rolled.part12.shunt");

  private static final int MUTATIONS = Integer.getInteger("mutations", 100);
  private static final int HEADER = 24;
  private static final int VERSION_AT = 8;

  private byte[] sample;

  @BeforeEach
  void readSample() throws IOException {
    sample = Files.readAllBytes(SAMPLE);
  }

  @Test
  void formatOneOpensWhole() {
    Outcome outcome = Outcome.of("show", SAMPLE, "--json", "--payload", "all").exits(0);
    assertThat(outcome.err()).isEmpty();
    JsonObject trace = outcome.json();
    assertThat(
            trace.getAsJsonArray("processes").get(0).getAsJsonObject().get("ending").getAsString())
        .isEqualTo("exited");
    assertThat(
            trace.getAsJsonArray("calls").asList().stream()
                .map(JsonElement::getAsJsonObject)
                .filter(call -> call.has("payload")))
        .hasSize(12)
        .allSatisfy(call -> assertThat(call.get("payload").getAsString()).hasSize(200));
    Outcome.of("show", SAMPLE, "--summary")
        .prints(
            "client sent 300 bytes in 3 calls", "server sent 300 bytes in 3 calls", "Wire.open");
    diff(SAMPLE, SAMPLE, "--require-ring").exits(0);
  }

  @Test
  void aRolledPartOfFormatOneOpensWhole() {
    Outcome.of("show", ROLLED, "--summary")
        .exits(0)
        .prints("server sent 15400 bytes in 154 calls", "153 requests");
    Outcome.of("explain", ROLLED).exits(1).prints("deadlock: ", "1 finding.");
  }

  @Test
  void aSampleWithThreadsAndPlaintextOpensWhole() {
    Path trace = SAMPLE.resolveSibling("format-1-threads.shunt");
    Outcome.of("show", trace).exits(0).prints("plaintext sent", "GET /silent HTTP/1.1");
    Outcome.of("explain", trace)
        .exits(1)
        .prints("\"main\" sent \"GET /silent\"", "has waited for a future", "1 finding.");
  }

  @Test
  void unusableFilesGetOneLine() throws IOException {
    allFail(write(new byte[0]), "the file is empty");
    allFail(
        write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8)), "not a Shunt trace");
    allFail(folder.resolve("missing"), "no such file");
    allFail(Files.createDirectory(folder.resolve("bare")), "holds no .shunt file");
    sample[VERSION_AT] = 2;
    allFail(write(sample), "needs a newer Shunt");
  }

  @Test
  void aFileThatAnAgentIsJustCreatingIsWaitedFor() throws Exception {
    Path run = Files.createDirectory(folder.resolve("run"));
    Path file = run.resolve("app-1.shunt");

    for (byte[] beginning : beginnings()) {
      Path whole = write(sample);
      FutureTask<Outcome> shown = new FutureTask<>(() -> Outcome.of("show", "--summary", run));
      Thread command = new Thread(shown);
      Files.write(file, beginning);
      command.start();
      while (command.isAlive() && command.getState() != Thread.State.TIMED_WAITING) {
        Thread.sleep(1);
      }
      Files.move(whole, file, StandardCopyOption.ATOMIC_MOVE);

      shown.get().exits(0).prints("client sent 300 bytes");
    }
    Files.write(file, new byte[0]);
    Outcome.of("show", run).failsWith("the file is empty");
  }

  /** An earlier release ended a part before it made the next. */
  @ParameterizedTest
  @EnumSource(names = {"RECORDING", "LIMIT_REACHED"})
  void aKillBeforeAPartHasItsFirstRecordLosesNothing(Layout.Status ofLastPart) throws IOException {
    Path run = run(ALL, ofLastPart, script -> script.connect("app", "app").ask("a", "b"));
    Path next = Path.of(Trace.filesIn(run).get(0).toString().replace(".shunt", ".part1.shunt"));
    for (byte[] beginning : beginnings()) {
      leave(next, beginning);

      Outcome shown =
          Outcome.of("show", "--summary", run).exits(0).prints("killed", "client sent 1 bytes");
      assertThat(shown.err()).isEmpty();
    }
  }

  @Test
  void aProcessThatWasKilledAsItStartedLeavesTheOthersReadable() throws IOException {
    Path run = talk(client -> client.ask("a", "b"));
    for (byte[] beginning : beginnings()) {
      leave(run.resolve("late-1.shunt"), beginning);

      assertThat(Outcome.of("explain", run).exits(0).err()).contains("late-1.shunt is left out");
      diff(run, run).failsWith("late-1.shunt");
    }
  }

  private List<byte[]> beginnings() throws IOException {
    Path headed = folder.resolve("headed");
    new TraceWriter(headed, Long.MAX_VALUE, new MappedMemory()).close(Layout.Status.RECORDING);
    byte[] header = Files.readAllBytes(headed);
    byte[] unpublished = Arrays.copyOf(sample, 200);
    System.arraycopy(header, 0, unpublished, 0, HEADER);
    return List.of(new byte[0], header, unpublished);
  }

  private static void leave(Path file, byte[] bytes) throws IOException {
    Files.setLastModifiedTime(Files.write(file, bytes), FileTime.fromMillis(0));
  }

  @Test
  void aTruncatedFileIsReadWithAWarningAndNeverEqual() throws IOException {
    Random random = new Random(1);
    for (int i = 0; i < MUTATIONS; i++) {
      int length = random.nextInt(sample.length);
      Path file = write(Arrays.copyOf(sample, length));
      Outcome shown = Outcome.of("show", file);
      if (length > 300 || shown.status() == 0) {
        assertThat(shown.exits(0).err()).contains("warning", "truncated").hasLineCount(1);
      } else {
        shown.failsWith(file.toString());
      }
      diff(SAMPLE, file).failsWith(file.toString());
    }
  }

  @Test
  void anyChangedByteIsNoticed() throws IOException {
    Random random = new Random(2);
    for (int i = 0; i < MUTATIONS; i++) {
      byte[] damaged = sample.clone();
      damaged[i < HEADER ? i : random.nextInt(damaged.length)] ^= (byte) random.nextInt(1, 256);
      Path file = write(damaged);
      allFail(file, file.toString());
    }
  }

  @Test
  void countersThatWereTornWhileTheyChangedAreReadAgain() throws IOException {
    Path live = folder.resolve("live.shunt");
    TraceWriter writer = new TraceWriter(live, Long.MAX_VALUE, new MappedMemory());
    TraceRecord record = new TraceRecord();
    writer.append(record.reset(RecordType.READ, Phase.REPEAT, 1));
    writer.count(writer.append(record), 7, true, 9_000);
    writer.close(Layout.Status.RECORDING);
    byte[] whole = Files.readAllBytes(live);
    byte[] torn = whole.clone();
    torn[torn.length - 1]++;
    torn[torn.length - 1 - Long.BYTES]++;
    Files.write(live, torn);

    try (TraceReader reader = new TraceReader(live, Long.MAX_VALUE)) {
      // This buffers the second record too.
      assertThat(reader.next(record)).isTrue();
      Files.write(live, whole);

      assertThat(reader.next(record)).isTrue();
    }
    assertThat(record.repeats).isEqualTo(7);
    assertThat(record.lastRepeatTime - record.time).isEqualTo(9_000);
  }

  @Test
  void nonsenseWithRightChecksumsBreaksNoCommand() throws IOException {
    for (int seed = 0; seed < MUTATIONS; seed++) {
      Path file = rewrite(seed);
      for (Outcome outcome :
          List.of(
              Outcome.of("show", file, seed % 2 == 0 ? "--hex" : "--json"),
              diff(SAMPLE, file, seed % 2 == 0 ? "--pool=always" : "--calls"),
              diff(file, SAMPLE, "--mask=a+"),
              Outcome.of("explain", file))) {
        assertThat(outcome.err())
            .as("seed %d", seed)
            .doesNotContain("internal error", "out of memory");
      }
    }
  }

  private Path rewrite(int seed) throws IOException {
    long[] odd = {0, 1, -1, -5, 2, 99, 65_536, Integer.MAX_VALUE, Long.MAX_VALUE, Long.MIN_VALUE};
    Random random = new Random(seed);
    Path file = folder.resolve(seed + Layout.SUFFIX);
    TraceWriter writer = new TraceWriter(file, Long.MAX_VALUE, new MappedMemory());
    try (TraceReader reader = new TraceReader(SAMPLE, Long.MAX_VALUE)) {
      for (TraceRecord record = new TraceRecord(); reader.next(record); ) {
        long value = odd[random.nextInt(odd.length)];
        switch (random.nextInt(60)) {
          case 0 -> record.result = value;
          case 1 -> record.subject = value;
          case 2 -> record.time = value;
          case 3 -> record.type = anyOf(RecordType.values(), random);
          case 4 -> record.phase = anyOf(Phase.values(), random);
          case 5 -> record.dataLength /= 2;
          case 6 -> replaceValue(record, random.nextInt(6), value);
          default -> {}
        }
        writer.append(record);
      }
    }
    writer.close(Layout.Status.EXITED);
    return file;
  }

  private static <T> T anyOf(T[] choices, Random random) {
    return choices[random.nextInt(choices.length)];
  }

  private static void replaceValue(TraceRecord record, int index, long value) {
    TraceRecord old = record.copy();
    record.reset(old.type, old.phase, old.subject);
    record.result = old.result;
    record.dataLength = old.dataLength;
    IntStream.range(0, old.valueCount())
        .forEach(i -> record.add(i == index ? value : old.value(i)));
  }

  private Path write(byte[] bytes) throws IOException {
    return Files.write(folder.resolve("mutant" + Layout.SUFFIX), bytes);
  }

  private static void allFail(Path trace, String cause) {
    Outcome.of("show", trace).failsWith(cause);
    Outcome.of("explain", trace).failsWith(cause);
    diff(SAMPLE, trace).failsWith(cause);
  }
}
