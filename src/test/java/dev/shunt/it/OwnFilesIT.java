package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jvm;
import dev.shunt.it.program.Emptied;
import dev.shunt.it.program.Saved;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;

/** The agent's own files never get in the application's way. */
class OwnFilesIT extends Forking {
  /** A stand-in for the API of a JDK with CRaC, which holds its resources weakly. */
  private static final String CRAC =
      """
      package jdk.crac;
      public class Core {
        static java.lang.ref.WeakReference<Resource> registered;
        public static Context getGlobalContext() { return new Context(); }
        public static void checkpointRestore() {
          System.gc();
          if (registered != null) {
            registered.get().beforeCheckpoint(getGlobalContext());
            registered.get().afterRestore(getGlobalContext());
          }
        }
      }
      ---
      package jdk.crac;
      public class Context {
        public void register(Resource it) { Core.registered = new java.lang.ref.WeakReference<>(it); }
      }
      ---
      package jdk.crac;
      public interface Resource {
        void beforeCheckpoint(Context context);
        void afterRestore(Context context);
      }
      """;

  @Test
  void anEmptiedStatusFileCostsOnlyTheListing() throws Exception {
    assertOnRing(emptying("agent-", REPORTING, REPORTING));
  }

  @Test
  void anEmptiedTraceStopsTheRecordingWithAWarning() throws Exception {
    Jvm client = emptying(".shunt", REPORTING, REPORTING + ",trace=t");

    assertOnRing(client);
    assertThat(client.warnings()).singleElement().asString().contains("truncated");
  }

  @Test
  void anEmptiedOfferCostsNothing() throws Exception {
    emptying("draft-", "pair=never", REPORTING);
  }

  @Test
  void aCheckpointFindsNoneOfThemAndTheRestoredJvmPairsAgain() throws Exception {
    Jvm jvm =
        sandbox.java(Saved.class).flags("-Xbootclasspath/a:" + crac()).adapter(REPORTING).run();

    assertThat(jvm.stdout()).containsExactly("before true", "at the checkpoint 0");
    assertThat(jvm.connections()).hasSize(4);
    assertOnRing(jvm);
  }

  private Jvm emptying(String name, String serverOptions, String clientOptions) throws Exception {
    Jvm server = sandbox.java(Emptied.class, 0).adapter(serverOptions).start();
    Jvm client =
        sandbox.java(Emptied.class, server.awaitLine("port "), name).adapter(clientOptions).run();
    server.awaitSuccess();
    assertThat(client.stdout()).containsExactly("emptied 1", "unharmed");
    return client;
  }

  private Path crac() throws IOException {
    Path folder = sandbox.workDir();
    String[] names = {"Core", "Context", "Resource"};
    String[] arguments = {"-proc:none", "-d", folder.toString(), "", "", ""};
    for (int i = 0; i < names.length; i++) {
      Path source = folder.resolve(names[i] + ".java");
      arguments[3 + i] = Files.writeString(source, CRAC.split("---", -1)[i]).toString();
    }
    assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, arguments))
        .isZero();
    return folder;
  }
}
