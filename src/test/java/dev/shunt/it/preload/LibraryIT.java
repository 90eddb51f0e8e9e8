package dev.shunt.it.preload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.options.Option;
import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Library;
import dev.shunt.it.harness.Tool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the library is to its users: its file, its options, and its place in the commands. */
class LibraryIT extends Echoing {
  @Test
  void needsOnlyTheCLibraryAndExportsOnlyItsWrappers() throws Exception {
    List<String> dynamic =
        Tool.require("readelf").run(sandbox, List.of("-d", Library.path().toString()));
    String libc =
        sandbox.program("cc", "-print-file-name=libc.so.6").awaitSuccess().stdout().get(0);
    List<String> exported = exportsOf(Library.path().toString());

    assertThat(dynamic)
        .filteredOn(line -> line.contains("NEEDED"))
        .allMatch(line -> line.matches(".*\\[(libc|libdl|libpthread|ld-linux.*)\\.so.*"));
    assertThat(exported).contains("fcntl64", "sendfile64", "__read_chk", "__poll_chk", "_Exit");
    assertThat(exported)
        .filteredOn(name -> !name.startsWith("io_uring_"))
        .isSubsetOf(exportsOf(libc));
  }

  private List<String> exportsOf(String file) throws Exception {
    return Tool.require("nm").run(sandbox, List.of("-D", "--defined-only", file)).stream()
        .map(line -> line.replaceAll(".* |@.*", ""))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "ring=3k, for SHUNT_RING: it takes a power of two",
    "spin=5, expected a duration with a unit",
    "memory=-1m, expected a size",
    "log=loud, 'it takes off, error'",
    "ports=80-70, expected ports from 1 to 65535",
    "shm-dir=~other/shm, give the whole path",
    "group=no-such-group, no group has that name",
    "rnig=64k, did you mean 'SHUNT_RING'?"
  })
  void refusesABadOption(String option, String cause) throws Exception {
    sandbox.program(Library.under(sandbox, option), "true").awaitRefusal(cause);
  }

  @Test
  void knowsEachOfTheAgentsOptionsByName() throws Exception {
    for (Option option : Option.values()) {
      sandbox
          .program(Library.under(sandbox, option.key + "x=1"), "true")
          .awaitRefusal(
              "did you mean 'SHUNT_" + option.key.toUpperCase(Locale.ROOT).replace('-', '_') + "'");
    }
  }

  @Test
  void readsOptionsAsPeopleTypeThem() throws Exception {
    String typed =
        "log= INFO\r,backoff=No,spin=0.05 s,contact=1min,ring=64KiB,name=%p of mine,home=x,trace=t,ports=1-65535";
    talk(jvm -> jvm.preload(typed), jvm -> jvm.preload(EAGER));

    finishOnTheRing();
    assertThat(server.connections().get(0).process()).isEqualTo(server.pid() + " of mine");
    assertThat(sandbox.shmFiles()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"enabled=false", "processes=redis-*", "skip-ports=1-65535", "ports=1"})
  void staysOutWhenToldTo(String option) throws Exception {
    talk(jvm -> jvm.preload(EAGER + "," + option), jvm -> jvm.preload(EAGER));

    assertThat(finish()).extracting(ConnectionReport::reason).containsExactly("no-answer");
  }

  @Test
  void leavesAJvmToItsAgent() throws Exception {
    talk(jvm -> jvm.preload(EAGER).adapter(""), jvm -> jvm.preload(EAGER));

    assertThat(stat())
        .filteredOn(line -> line.contains("  pid "))
        .hasSize(2)
        .filteredOn(line -> line.contains("libshunt.so"))
        .singleElement()
        .asString()
        .contains("pid " + client.pid());
    assertThat(stat("--json"))
        .anyMatch(line -> line.matches(".*\"library\": ?true.*"))
        .noneMatch(line -> line.contains("no-agent"));
    finishOnTheRing();
  }

  @Test
  void isRecommendedByStatForABusyServerThatIsNoJvm() throws Exception {
    String script =
        """
        use IO::Socket::INET; $| = 1;
        my $listener = IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 1);
        print "port ", $listener->sockport, "\\n";
        my $peer = $listener->accept;
        syswrite $peer, $_ while sysread $peer, $_, 100;
        """;
    Library.path();
    Path perl = Tool.require("perl").program();
    server = sandbox.program(perl, "-e", script);
    client = echoes(server.awaitLine("port ")).adapter(EAGER).start();
    client.awaitLine("talking");
    assertThat(stat())
        .anyMatch(line -> line.contains("Remedy: start the server with LD_PRELOAD=libshunt.so"));
    finish();

    server =
        sandbox.script(
            Map.of(),
            "run",
            "--native",
            "--set",
            EAGER + ",shm-dir=" + sandbox.shmDir(),
            "--",
            perl,
            "-e",
            script);
    client = echoes(server.awaitLine("port ")).adapter(EAGER).start();
    client.awaitLine("talking");
    finishOnTheRing();
  }

  @Test
  void doesNotGoWithTheDummy() throws Exception {
    sandbox
        .shunt("run", "--native", "--dummy", "true")
        .start()
        .awaitRefusal("neither traces nor injects");
  }

  @Test
  void isLeftOutWithoutACompiler() throws Exception {
    Path script = Files.copy(Jars.built("preload/build"), sandbox.workDir().resolve("build"));

    assertThat(sandbox.program("env", "CC=no-such-compiler", "sh", script).awaitSuccess().stdout())
        .singleElement()
        .asString()
        .contains("libshunt.so was left out");
  }
}
