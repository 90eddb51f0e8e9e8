package dev.shunt.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Sandbox;
import dev.shunt.it.program.JettyShop;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code -Dit.jetty.runs=20} makes more runs. */
class JettyDiffIT {
  private static final int RUNS = Integer.getInteger("it.jetty.runs", 2);
  private static final String MASK = "--mask=Date: [^\\r]*";
  private static final int NO_ITEM = -1;

  @AutoClose final Sandbox sandbox = new Sandbox();

  @Test
  void pooledRunsAreEqualAndOneChangedByteIsFound() throws Exception {
    record("run0", Jars.dummy(), 4, NO_ITEM);
    for (int run = 1; run < RUNS; run++) {
      boolean ring = run % 2 == 1;
      record("run" + run, ring ? Jars.adapter() : Jars.dummy(), 2 + run % 5, NO_ITEM);
      JsonObject verdict = json(0, "diff", "run0", "run" + run, MASK, "--json");
      assertThat(verdict.getAsJsonObject("second").get("ringBytes").getAsLong() > 0)
          .isEqualTo(ring);
    }

    record("changed", Jars.adapter(), 4, 77);
    JsonArray differences =
        json(1, "diff", "run0", "changed", MASK, "--require-ring", "--json")
            .getAsJsonArray("differences");
    assertThat(differences).hasSize(1);
    JsonObject found = differences.get(0).getAsJsonObject().getAsJsonObject("second");
    assertThat(found.get("connection").getAsString() + "@" + found.get("offset"))
        .isEqualTo(placeOfMisspelling("changed"));
  }

  private String placeOfMisspelling(String trace) throws Exception {
    for (JsonElement each :
        json(0, "show", trace, "--process=server", "--call=write,gather", "--payload=all", "--json")
            .getAsJsonArray("calls")) {
      JsonObject call = each.getAsJsonObject();
      String hex = call.has("payload") ? call.get("payload").getAsString() : "";
      int index = new String(HexFormat.of().parseHex(hex), ISO_8859_1).indexOf('#');
      if (index >= 0) {
        return call.get("connection").getAsString()
            + "@"
            + (call.get("offset").getAsLong() + index);
      }
    }
    throw new AssertionError("the server never sent the misspelling");
  }

  private void record(String trace, Path agent, int threads, int misspeltItem) throws Exception {
    String options = "pair=always,backoff=false,spin=2ms,contact=60s,trace=" + trace;
    Jvm server = jetty("serve", misspeltItem).agent(agent, options + ",name=server").start();
    jetty("fetch", server.awaitLine("port "), threads).agent(agent, options + ",name=client").run();
    server.send("stop");
    server.awaitSuccess();
  }

  private JvmCommand jetty(Object... arguments) {
    return sandbox
        .java(JettyShop.class, arguments)
        .libraries("jetty-")
        .libraries("slf4j-api")
        .flags("-XX:TieredStopAtLevel=1");
  }

  private JsonObject json(int status, Object... arguments) throws Exception {
    Jvm shunt = sandbox.shunt(arguments).start();
    assertThat(shunt.awaitExit()).as("%s", shunt).isEqualTo(status);
    return JsonParser.parseString(shunt.stdout().get(0)).getAsJsonObject();
  }
}
