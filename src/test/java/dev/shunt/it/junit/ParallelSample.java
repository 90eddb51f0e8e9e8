package dev.shunt.it.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.shunt.junit.Faults;
import dev.shunt.junit.Shake;
import dev.shunt.junit.WithFaults;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.RepeatedTest;

/** Run by {@link ExtensionIT}, all at once. A careless read fails under any other test's fault. */
final class ParallelSample {
  private ParallelSample() {}

  static class Bystanders {
    @AutoClose final LineServer server = new LineServer();
    @AutoClose final LineClient client = new LineClient(server.port());

    @RepeatedTest(20)
    void standsBy() throws Exception {
      for (int round = 0; round < 20; round++) {
        assertEquals("hello", client.askCarelessly("hello"));
        Thread.sleep(1);
      }
    }
  }

  static class Injecting extends Bystanders {
    @RepeatedTest(10)
    @WithFaults
    void injects(Faults faults) throws Exception {
      faults.inject("short-read:rate=1:max=1");
      Thread.sleep(20);
      assertEquals("h", client.askCarelessly("hello"));
    }
  }

  static class Shaken extends Bystanders {
    @Shake(runs = 5)
    void isShaken() throws Exception {
      Thread.sleep(20);
      assertEquals("hello", client.ask("hello"));
    }
  }
}
