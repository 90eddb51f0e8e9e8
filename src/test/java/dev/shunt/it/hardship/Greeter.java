package dev.shunt.it.hardship;

import dev.shunt.it.program.Wire;
import java.time.Duration;
import java.util.HexFormat;

/**
 * {@code API PORT HEX} connects, begins to read, and then writes those bytes. It prints what it got
 * until the end, and does it all a second time.
 */
public final class Greeter {
  private Greeter() {}

  public static void main(String[] args) throws Exception {
    for (int round = 0; round < 2; round++) {
      Client client = Client.of(args[0]);
      client.connect(Wire.loopback(Integer.parseInt(args[1])));
      // So that the read is likely to be waiting.
      Thread.sleep(50);
      if (args.length > 2) {
        client.write(HexFormat.of().parseHex(args[2]));
      }
      System.out.println(client.inbox.await(Long.MAX_VALUE, Duration.ofSeconds(30)));
      client.close();
    }
  }
}
