package dev.shunt.it.applications;

import static dev.shunt.it.applications.WebSite.FILE_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import java.net.URI;
import java.util.List;
import java.util.function.Predicate;

/** One client's three connections to one address of a {@link WebSite}, as the client saw them. */
record Visit(
    String client,
    URI address,
    List<ConnectionReport> greetings,
    List<ConnectionReport> download,
    List<ConnectionReport> upload) {

  /**
   * More than any headers and handshake. A file overflows onto TCP whenever its reader falls
   * behind, so a higher bound would depend on the scheduler.
   */
  private static final long PART_OF_THE_FILE = 8192;

  static Visit of(String client, URI address, List<ConnectionReport> connections) {
    List<ConnectionReport> all =
        connections.stream().filter(c -> c.peerPort() == address.getPort()).toList();
    Predicate<ConnectionReport> download = c -> c.received() > FILE_BYTES;
    Predicate<ConnectionReport> upload = c -> c.sent() > FILE_BYTES;
    Visit visit =
        new Visit(
            client,
            address,
            all.stream().filter(download.or(upload).negate()).toList(),
            all.stream().filter(download).toList(),
            all.stream().filter(upload).toList());
    // Tomcat closes one after 100 requests, and java.net.http opens a spare one if a request comes
    // before the last has returned to its pool.
    assertThat(visit.greetings).as("kept alive: %s", visit).hasSizeBetween(1, 14);
    assertThat(visit.download).as("%s", visit).hasSize(1);
    assertThat(visit.upload).as("%s", visit).hasSize(1);
    return visit;
  }

  boolean tls() {
    return address.getScheme().equals("https");
  }

  void assertAllUsedTheRing() {
    assertGreetingsAndUploadUsedTheRing();
    assertThat(Traffic.received(download).ring()).as("%s", this).isGreaterThan(PART_OF_THE_FILE);
  }

  /** For a server that sends files with {@code transferTo}. */
  void assertAllButTheDownloadUsedTheRing() {
    assertGreetingsAndUploadUsedTheRing();
    assertThat(Traffic.received(download).tcp()).as("%s", this).isGreaterThanOrEqualTo(FILE_BYTES);
  }

  void assertAllStayedOnTcp() {
    assertThat(List.of(greetings, download, upload))
        .allSatisfy(connections -> assertThat(Traffic.bothWays(connections).ringShare()).isZero());
  }

  private void assertGreetingsAndUploadUsedTheRing() {
    assertThat(Traffic.sent(greetings).ringShare()).as("%s", this).isGreaterThan(0.8);
    assertThat(Traffic.received(greetings).ringShare()).as("%s", this).isGreaterThan(0.8);
    assertThat(Traffic.sent(upload).ring()).as("%s", this).isGreaterThan(PART_OF_THE_FILE);
  }
}
