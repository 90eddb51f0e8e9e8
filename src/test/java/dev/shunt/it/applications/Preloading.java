package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Library;
import java.util.List;

/** A test of a real program under libshunt.so. */
abstract class Preloading extends Serving {
  /** What goes before a command that is to run with the library, or without. */
  List<String> launcher(boolean preloaded) {
    return preloaded ? Library.under(sandbox, PATIENT_RING) : List.of();
  }

  /** Requires that this process has had a connection which used both of its rings. */
  static void assertOnRing(Jvm job, String process) {
    assertThat(job.warnings()).as("%s", job).isEmpty();
    assertThat(job.connections())
        .as("%s", job)
        .anyMatch(
            report ->
                report.process().equals(process)
                    && report.sentRing() > 0
                    && report.receivedRing() > 0);
  }

  /** A client library under the adapter makes a thousand checked requests, or more. */
  Jvm request(String library, Object port, String options) throws Exception {
    Jvm client =
        new Application("databases")
            .java(sandbox, "dev.shunt.apps.databases.Main", library, port)
            .adapter(options + ",name=client")
            .flags("-XX:TieredStopAtLevel=1")
            .start();
    client.awaitLine("answered ");
    client.send("");
    return client.awaitSuccess();
  }
}
