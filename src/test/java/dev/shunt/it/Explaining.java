package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.shunt.core.format.Layout;
import dev.shunt.core.format.TraceReader;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.program.Blunder;
import dev.shunt.it.program.Tangle;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/** A test that records programs and asks {@code shunt explain} about them. */
abstract class Explaining extends Forking {
  record Finding(String kind, String sentence, List<String> evidence, List<String> connections) {}

  record Answer(List<Finding> findings, List<String> waits) {}

  /** The processes of one trace. */
  final class Recording {
    final Path folder;
    final List<Jvm> jvms = new ArrayList<>();

    Recording() throws IOException {
      folder = Files.createTempDirectory(sandbox.workDir(), "trace");
    }

    String options(String name) {
      return "trace=" + folder + ",payload=1k,name=" + name;
    }

    Jvm start(JvmCommand command) throws IOException {
      jvms.add(command.flags("-XX:TieredStopAtLevel=1").start());
      return jvms.get(jvms.size() - 1);
    }

    Jvm server() {
      return jvms.get(0);
    }

    Jvm client() {
      return jvms.get(1);
    }

    Answer explain() throws Exception {
      Jvm shunt = sandbox.shunt("explain", "--json", folder).start();
      int status = shunt.awaitExit();
      assertThat(shunt.stderr()).isEmpty();
      Answer answer = new Gson().fromJson(String.join("", shunt.stdout()), Answer.class);
      assertThat(status).as("%s", shunt).isEqualTo(answer.findings().isEmpty() ? 0 : 1);
      return answer;
    }

    void awaitRecord(String process, Predicate<TraceRecord> wanted) throws Exception {
      await(() -> hasRecord(process + "-*" + Layout.SUFFIX, wanted));
    }

    /** Requires the finding of the running programs, and again once they have been killed. */
    void assertHang(String kind, String sentence, String... evidence) throws Exception {
      await(() -> !explain().findings().isEmpty());
      assertFinding(kind, sentence, evidence);
      jvms.forEach(Jvm::kill);
      assertFinding(kind, sentence, evidence);
    }

    /** The texts are patterns, and each piece of evidence is part of some line. */
    void assertFinding(String kind, String sentence, String... evidence) throws Exception {
      List<Finding> findings = explain().findings();
      assertThat(findings).as("%s", jvms).hasSize(1);
      Finding finding = findings.get(0);
      assertThat(finding.kind()).as("%s", finding).isEqualTo(kind);
      assertThat(finding.sentence()).matches(sentence);
      for (String pattern : evidence) {
        assertThat(String.join("\n", finding.evidence())).containsPattern(pattern);
      }
    }

    private boolean hasRecord(String fileNames, Predicate<TraceRecord> wanted) throws IOException {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, fileNames)) {
        for (Path file : files) {
          if (Files.size(file) > 0 && hasRecord(file, wanted)) {
            return true;
          }
        }
      }
      return false;
    }

    private static boolean hasRecord(Path file, Predicate<TraceRecord> wanted) throws IOException {
      try (TraceReader reader = new TraceReader(file, Long.MAX_VALUE)) {
        for (TraceRecord record = new TraceRecord(); reader.next(record); ) {
          if (wanted.test(record)) {
            return true;
          }
        }
      }
      return false;
    }

    /** A JVM that has only just been started has no trace yet, and the command refuses that. */
    private boolean allAreRecording() throws IOException {
      for (Jvm jvm : jvms) {
        if (!hasRecord("*-" + jvm.pid() + Layout.SUFFIX, record -> true)) {
          return false;
        }
      }
      return true;
    }

    private void await(Callable<Boolean> condition) throws Exception {
      Instant deadline = Instant.now().plus(Duration.ofSeconds(30));
      while (!allAreRecording() || !condition.call()) {
        if (Instant.now().isAfter(deadline)) {
          throw new AssertionError("The state never came: " + explain() + jvms);
        }
        Thread.sleep(20);
      }
    }
  }

  /** Two {@link Blunder}s under the dummy, once they have begun their scripts. */
  Recording blunders(String serverScript, String clientScript) throws Exception {
    Recording run = new Recording();
    run.start(sandbox.java(Blunder.class, 0, serverScript).dummy(run.options("server")));
    String port = run.server().awaitLine("port ");
    run.start(sandbox.java(Blunder.class, port, clientScript).dummy(run.options("client")));
    run.server().awaitLine("ready");
    run.client().awaitLine("ready");
    return run;
  }

  Recording tangle(String program) throws Exception {
    Recording run = new Recording();
    run.start(sandbox.java(Tangle.class, program).dummy(run.options("app")));
    return run;
  }
}
