package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.program.Hounded;
import dev.shunt.it.program.LateSettings;
import dev.shunt.it.program.Nothing;
import dev.shunt.it.program.Shortage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The JVM's settings and memory stay the application's. */
class HostStateIT extends Forking {
  private static final String EVERY_OPTION =
      EAGER
          + ",trace=t,print=true,log=debug,log-file=log-%p,name=n-%p,split=true,nio=true"
          + ",faults=@rules,connect-retries=1,ports=1-65535,memory=1.5g";

  /**
   * The JDK's classes that read a setting as they are initialised, and their neighbours. The
   * exceptions come with the JVM's opening of any jar, or read nothing.
   */
  private static final Pattern READS_SETTINGS =
      Pattern.compile(
          "(java/net/(?!UR[IL])|sun/net/(?!www)|jdk/net/|sun/nio/ch/(?!Shunt|DirectBuffer)"
              + "|java/util/(TimeZone|Calendar|Formatter|logging/|concurrent/ForkJoinPool)"
              + "|java/time/zone/|java/text/|sun/util/(?!locale/(Base|LocaleUtils|LocaleObject))"
              + "|java/io/File\\$Temp|java/nio/file/TempFile|jdk/internal/logger/"
              + "|java/security/(Security|Policy|SecureRandom)|sun/security/(?!action|util/(Debug|SignatureFile))"
              + "|java/lang/(management/|ProcessHandle)|sun/management/|javax/).*");

  private static final Pattern INITIALISING = Pattern.compile("Initializing '([^']+)'");

  @BeforeEach
  void writeRules() throws Exception {
    Files.writeString(sandbox.workDir().resolve("rules"), "short-read\n");
  }

  @Test
  void settingsThatMainMakesStillCount() throws Exception {
    assertThat(sandbox.java(LateSettings.class).adapter(EVERY_OPTION).run().stdout())
        .containsExactly("no IPv6", "Logging", "Asia/Kathmandu");
  }

  @Test
  void noOptionInitialisesAClassThatReadsSettings() throws Exception {
    for (int talks = 0; talks < 2; talks++) {
      Set<String> plain = initialised(talks > 0 ? talk() : sandbox.java(Nothing.class));
      Set<String> added =
          initialised((talks > 0 ? talk() : sandbox.java(Nothing.class)).adapter(EVERY_OPTION));
      added.removeAll(plain);

      // Once the application has a socket, networking has read its settings.
      String started = talks > 0 ? "sun/nio/ch/.*|java/net/StandardSocketOptions.*" : "";
      assertThat(added)
          .contains("dev/shunt/core/trace/Tracer")
          .filteredOn(name -> !name.matches(started) && !name.contains("$$Lambda"))
          .filteredOn(READS_SETTINGS.asMatchPredicate())
          .isEmpty();
    }
  }

  @Test
  void aTracedJvmWithNoSocketYetIsRunningAndThenKilled() throws Exception {
    Jvm jvm = sandbox.java(Nothing.class, "wait").dummy("trace=t").start();
    jvm.awaitLine("started");
    assertThat(sandbox.shunt("show", "--json", "t").run().stdout().get(0)).contains("\"running\"");

    jvm.kill();
    assertThat(sandbox.shunt("show", "--json", "t").run().stdout().get(0)).contains("\"killed\"");
  }

  @Test
  void blockHoundLetsTheAgentBeAndStillCatchesTheApplication() throws Exception {
    Jvm jvm =
        sandbox
            .java(Hounded.class)
            .libraries("netty-")
            .libraries("blockhound-")
            .flags("-XX:+AllowRedefinitionToAddDeleteMethods")
            .adapter(REPORTING + ",trace=t,faults=delay:rate=0.05")
            .run();

    assertOnRing(jvm);
    assertThat(jvm.stdout()).endsWith("echoed 200", "caught");
  }

  @Test
  void droppedSelectorsAndTheirAttachmentsAreCollected() throws Exception {
    Jvm jvm = sandbox.java(Shortage.class, "selectors").adapter(REPORTING + ",trace=t").run();

    assertOnRing(jvm);
    assertThat(jvm.stdout()).containsExactly("alive 0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Serial", "Parallel"})
  void aHeapThatIsFullAtTheFirstPairingSparesLaterConnections(String collector) throws Exception {
    Jvm jvm =
        sandbox
            .java(Shortage.class, "pairing")
            .flags("-Xmx48m", "-XX:-UseSerialGC", "-XX:+Use" + collector + "GC")
            .adapter("backoff=false,spin=60s,contact=60s,log=info")
            .run();

    assertThat(jvm.connections()).filteredOn(it -> it.sentRing() > 0).as("%s", jvm).hasSize(2);
    assertThat(jvm.warnings()).allMatch(line -> line.contains("the heap was full"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"FileChannelImpl", "SelectorImpl"})
  void aClassThatLoadedWithAFullHeapIsRewrittenLater(String name) throws Exception {
    Jvm jvm =
        sandbox
            .java(Shortage.class, "loading", "sun.nio.ch." + name)
            .flags("-Xmx16m")
            .adapter(REPORTING)
            .run();

    assertThat(jvm.connections())
        .filteredOn(it -> it.sentRing() > 0)
        .as("%s", jvm)
        .hasSizeGreaterThanOrEqualTo(2);
    assertThat(jvm.warnings()).isEmpty();
  }

  @Test
  void aTraceNeedsNoneOfTheApplicationsDirectMemory() throws Exception {
    Jvm jvm =
        sandbox
            .java(Shortage.class, "direct")
            .flags("-XX:MaxDirectMemorySize=32k")
            .dummy("trace=t")
            .run();

    assertThat(jvm.stdout()).containsExactly("sent 30000");
    assertThat(jvm.stderr()).isEmpty();
  }

  private Set<String> initialised(JvmCommand command) throws Exception {
    Path log = Files.createTempFile(sandbox.workDir(), "init", "");
    command.flags("-Xlog:class+init=info:file=" + log + "::filecount=0").run();
    return INITIALISING
        .matcher(Files.readString(log))
        .results()
        .map(found -> found.group(1))
        .collect(Collectors.toSet());
  }
}
