package dev.shunt.it.program;

import dev.shunt.it.scenario.Payload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** {@code PORT SIZE HOW} writes so many bytes and exits, after a {@code close} or without. */
public final class Leaving {
  private Leaving() {}

  public static void main(String[] args) throws IOException {
    SocketChannel channel = SocketChannel.open(Wire.loopback(Integer.parseInt(args[0])));
    channel.write(ByteBuffer.wrap(Payload.bytes(Integer.parseInt(args[1]))));
    if (args[2].equals("close")) {
      channel.close();
    }
  }
}
