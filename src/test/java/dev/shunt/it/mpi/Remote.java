package dev.shunt.it.mpi;

import dev.shunt.it.program.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** A class that needs only the JDK, and that pairs and uses a ring while it is initialised. */
public final class Remote {
  public static final int AT_LOAD = roundTrips();

  private Remote() {}

  /** Returns the sum of the bytes 1 to 10, each sent there and back. */
  static int roundTrips() {
    try (ServerSocketChannel listener = ServerSocketChannel.open().bind(Wire.loopback(0));
        SocketChannel near = SocketChannel.open(listener.getLocalAddress());
        SocketChannel far = listener.accept();
        Selector selector = Selector.open()) {
      far.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      int sum = 0;
      for (byte value = 1; value <= 10; value++) {
        // A poll invites the writer to the ring.
        selector.selectNow();
        near.write(ByteBuffer.wrap(new byte[] {value}));
        ByteBuffer echo = ByteBuffer.allocate(1);
        while (far.read(echo) == 0) {
          selector.select(key -> {});
        }
        far.write(echo.flip());
        near.read(echo.clear());
        sum += echo.get(0);
      }
      return sum;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
