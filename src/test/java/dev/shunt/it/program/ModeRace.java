package dev.shunt.it.program;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;

/** Makes a channel blocking and closes it, while another thread keeps reading from it. */
public final class ModeRace {
  private static final int ROUNDS = 150;

  private ModeRace() {}

  public static void main(String[] args) throws Exception {
    for (int round = 0; round < ROUNDS; round++) {
      SocketChannel channel = Talk.bothEnds(Wire.WARM_UP_ROUNDS);
      channel.configureBlocking(false);
      Thread reader = new Thread(() -> readUntilClosed(channel));
      reader.start();
      Thread.sleep(1);
      channel.configureBlocking(true);
      Thread.sleep(1);
      channel.close();
      reader.join();
    }
  }

  private static void readUntilClosed(SocketChannel channel) {
    ByteBuffer buffer = ByteBuffer.allocateDirect(1);
    try {
      while (channel.read(buffer) == 0) {
        Thread.onSpinWait();
      }
    } catch (ClosedChannelException expected) {
      // That is the end.
    } catch (IOException wrong) {
      System.out.println(wrong);
    }
  }
}
