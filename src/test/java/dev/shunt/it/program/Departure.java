package dev.shunt.it.program;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** The accepting end (port 0) exits, without closing, once bytes have come that it never reads. */
public final class Departure {
  private Departure() {}

  public static void main(String[] args) throws Exception {
    int port = Integer.parseInt(args[0]);
    SocketChannel channel = Wire.open(port, Wire.WARM_UP_ROUNDS);
    if (port == 0) {
      while (channel.socket().getInputStream().available() == 0) {
        Thread.sleep(1);
      }
      return;
    }
    channel.write(ByteBuffer.allocate(1));
    try {
      System.out.println(channel.read(ByteBuffer.allocate(1)));
    } catch (IOException reset) {
      System.out.println(reset);
    }
  }
}
