package dev.shunt.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Tool;
import dev.shunt.it.program.Conversations;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Reports as a browser draws them. */
class ReportIT extends Forking {
  @Test
  void aHangIsDrawnWithItsFindingAndItsTextStaysText() throws Exception {
    Tool chromium = Tool.require("chromium");
    Jvm hung =
        sandbox
            .java(Conversations.class, "both-read")
            .dummy("trace=run")
            .env("SHUNT_NAME", "<img id=injected>")
            .start();
    hung.awaitLine("asked");
    Instant deadline = Instant.now().plusSeconds(60);
    while (sandbox.shunt("explain", "run").start().awaitExit() != 1) {
      assertThat(Instant.now()).as("the hang shows before").isBefore(deadline);
    }
    hung.kill();
    sandbox.shunt("report", "-o", "page.html", "run").run();

    assertThat(drawn(chromium))
        .contains(
            "1 finding", ">deadlock<", "row waiting blamed", "not returned, in &lt;/script&gt;")
        .contains("<code>&lt;/script&gt;&lt;img id=injected src=data:,&gt;&lt;!--\\x1b[2J</code>")
        .contains("<span>&lt;img id=injected&gt;</span>")
        .doesNotContain("id=\"injected\"", "\033");
    assertThat(Files.readString(page())).contains("default-src 'none'").doesNotContain("<img");
  }

  @Test
  void twoLongRunsAreShownWhereTheyPart() throws Exception {
    Tool chromium = Tool.require("chromium");
    sandbox.java(Conversations.class, "say", "apple", 10_000, 20_000).dummy("trace=one").run();
    sandbox.java(Conversations.class, "say", "ample", 10_000, 20_000).dummy("trace=two").run();
    sandbox.shunt("report", "-o", "page.html", "one", "two").run();

    assertThat(drawn(chromium))
        .contains("Where the runs part", "line 10000 a<mark>pple", "line 10000 a<mark>mple")
        .containsPattern("row (write|read) selected")
        .contains("<dd>\"line 10000 ample\\n\"</dd>", "from the middle are left out");
    assertThat(Files.readString(page())).contains("line 19999 ").doesNotContain("line 5000 ");

    sandbox.shunt("report", "-o", "page.html", "--mask", "a.ple", "one", "two").run();
    assertThat(Files.readString(page())).contains("\"verdict\":\"EQUAL\"");
  }

  @Test
  void aDotOfTheChartLeadsToItsCallsAndTheSearchFindsOthers() throws Exception {
    Tool chromium = Tool.require("chromium");
    sandbox.java(Conversations.class, "late", 10_000, 20_000).dummy("trace=run").run();
    sandbox.shunt("report", "-o", "page.html", "run").run();

    String highest =
        "[...document.querySelectorAll('.waits circle')].reduce((a, b) => b.cy.baseVal.value < a.cy.baseVal.value ? b : a)";
    assertThat(drawnAfter(chromium, highest + ".dispatchEvent(new Event('click'))"))
        .contains("Waits for answers", "99th percentile", "Conversations.")
        .containsPattern("row (write|read) selected")
        .contains("<dd>\"ask 10000\\n\"</dd>");
    assertThat(
            drawnAfter(
                chromium,
                "const box = document.querySelector('input'); box.value = 'ASK 19998'; box.dispatchEvent(new Event('input'))"))
        .contains(
            "4 rows in the part searched ✕",
            "rows left out of this page",
            "<code>ask 19998\\n</code>")
        .doesNotContain("<code>ask 19997");
  }

  @Test
  void theSearchFindsAnyTextThatWasSent() throws Exception {
    Tool chromium = Tool.require("chromium");
    sandbox
        .java(Conversations.class, "say", "x".repeat(300) + "\"needle\"", 0, 1)
        .dummy("trace=run,faults=short-read:at=310")
        .run();
    sandbox.shunt("report", "-o", "page.html", "run").run();

    assertThat(
            drawnAfter(
                chromium,
                "const box = document.querySelector('input'); box.value = 'x\"needle\"'; box.dispatchEvent(new Event('input'))"))
        .as("the write, and the two reads that share the text")
        .contains("3 rows ✕");
  }

  @Test
  void aLongRunIsExploredByKeyboardInANarrowWindow() throws Exception {
    Tool chromium = Tool.require("chromium");
    sandbox.java(Conversations.class, "stale", 10_000).dummy("trace=run").run();
    sandbox.shunt("report", "-o", "page.html", "run").run();

    try (InputStream tour = ReportIT.class.getResourceAsStream("tour.js")) {
      String drawn = drawnAfter(chromium, new String(tour.readAllBytes(), UTF_8));
      assertThat(
              drawn
                  .substring(drawn.indexOf("<pre id=\"tour\">"), drawn.lastIndexOf("</pre>"))
                  .lines()
                  .skip(1))
          .containsExactly(
              "window: 680",
              "stops before the search box: 0",
              "stops in the chart: 1",
              "lists by name: true",
              "page fits: true",
              "chart is legible: true",
              "finding leads to: GET /stale",
              "payload is legible: true",
              "details are in sight: true",
              "has gaps: true",
              "place is kept: true",
              "Escape closes: true",
              "keys open: GET /page/9999",
              "details are in sight: true",
              "details go with their row: true");
    }
  }

  /** The page's own policy would refuse the script that plays the user. */
  private String drawnAfter(Tool chromium, String action) throws Exception {
    String original = Files.readString(page());
    Files.writeString(
        page(),
        original
            .replaceFirst("<meta http-equiv[^>]*>", "")
            .replace("</body>", "<script>" + action + "</script></body>"));
    String drawn = drawn(chromium);
    Files.writeString(page(), original);
    return drawn;
  }

  private Path page() {
    return sandbox.workDir().resolve("page.html");
  }

  /** The elements that the page's script has made. */
  private String drawn(Tool chromium) throws Exception {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--headless",
                "--disable-gpu",
                "--window-size=680,900",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + sandbox.workDir().resolve("profile"),
                "--dump-dom",
                page().toUri().toString()));
    if (System.getProperty("user.name").equals("root")) {
      arguments.add("--no-sandbox"); // It refuses to start as root otherwise.
    }
    String document = String.join("\n", chromium.run(sandbox, arguments));
    assertThat(document).contains("<main>");
    return document.substring(document.indexOf("<main>"));
  }
}
