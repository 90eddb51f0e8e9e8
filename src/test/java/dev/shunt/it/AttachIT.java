package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Sandbox;
import dev.shunt.it.program.Waiting;
import dev.shunt.it.program.Wire;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AttachIT {
  @AutoClose final Sandbox sandbox = new Sandbox();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void tracesAnOpenConnectionOnItsPathAndNotesTheBlockedCall(boolean underAdapter)
      throws Exception {
    JvmCommand command = sandbox.java(Waiting.class);
    Jvm target =
        (underAdapter
                ? command.adapter("pair=always,backoff=false,spin=50ms,contact=60s")
                : command)
            .start();
    target.awaitLine("blocked");

    Jvm attach = sandbox.shunt("attach", target.pid(), "--set", "trace=late trace").run();
    assertThat(attach.stdout())
        .singleElement()
        .asString()
        .contains("late trace/")
        .endsWith(".shunt");
    sandbox.shunt("attach", target.pid()).start().awaitRefusal("already recording");
    target.send("go on");
    target.awaitSuccess();

    JsonObject trace =
        JsonParser.parseString(sandbox.shunt("show", "late trace", "--json").run().stdout().get(0))
            .getAsJsonObject();
    assertThat(
            trace.getAsJsonArray("calls").asList().stream()
                .map(JsonElement::getAsJsonObject)
                .filter(call -> call.get("thread").getAsString().equals("listener"))
                .findFirst()
                .orElseThrow()
                .get("text")
                .getAsString())
        .matches("#\\d+ blocked read");
    assertThat(trace.getAsJsonArray("connections")).hasSize(1);
    JsonObject connection = trace.getAsJsonArray("connections").get(0).getAsJsonObject();
    long ringBytes = 0;
    for (String side : List.of("client", "server")) {
      JsonObject sent = connection.getAsJsonObject(side).getAsJsonObject("sent");
      assertThat(sent.get("bytes").getAsInt()).isEqualTo(Waiting.ROUNDS * Wire.MESSAGE);
      ringBytes += sent.get("ringBytes").getAsLong();
    }
    assertThat(ringBytes > 0).isEqualTo(underAdapter);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void injectsFaultsIntoAnOpenConnection(boolean underAdapter) throws Exception {
    JvmCommand command = sandbox.java(Waiting.class);
    Jvm target = (underAdapter ? command.adapter("pair=always") : command).start();
    target.awaitLine("blocked");

    Jvm attach = sandbox.shunt("attach", target.pid(), "--set", "faults=write-error:write=3").run();
    target.send("go on");

    assertThat(attach.stdout()).last().asString().startsWith("injecting faults");
    assertThat(target.awaitExit()).isEqualTo(1);
    assertThat(target.stderr()).anyMatch(line -> line.contains("Broken pipe"));
  }

  @Test
  void saysThatAFaultCannotFire() throws Exception {
    Jvm target = sandbox.java(Waiting.class).start();
    target.awaitLine("blocked");

    sandbox
        .shunt("attach", target.pid(), "--set", "faults=reset:process=Nope")
        .start()
        .awaitRefusal("cannot fire");
  }

  @Test
  void leavesAloneWhatIsNotAJvm() throws Exception {
    Process sleeper = new ProcessBuilder("sleep", "60").start();
    try {
      sandbox.shunt("attach", sleeper.pid()).start().awaitRefusal("is not a JVM");
      sandbox
          .shunt("attach", sleeper.pid(), "--set", "trase=x")
          .start()
          .awaitRefusal("did you mean 'trace'");
      assertThat(sleeper.isAlive()).isTrue();
    } finally {
      sleeper.destroy();
    }
  }
}
