package dev.shunt.core.tcp;

import dev.shunt.core.Buffers;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import java.io.IOException;

/**
 * A piece of a write that began on a blocking socket. The kernel looks at the mode once for each
 * call, and the JDK changes it while another thread makes a timed read. So a layer that cuts one
 * write into several calls must itself wait for room.
 */
public final class WholeWrite {
  private WholeWrite() {}

  /** Falls short only at an error, which then waits for the next call. */
  public static long send(
      SocketCalls below, TcpSocket socket, Buffers from, long offset, long length)
      throws IOException {
    long done = 0;
    try {
      while (true) {
        done += Math.max(0, below.write(socket, from, offset + done, length - done));
        if (done == length) {
          return done;
        }
        below.await(socket, SocketCalls.POLL_OUT, 0, null);
      }
    } catch (IOException error) {
      if (done == 0) {
        throw error;
      }
      socket.deferError(error);
      return done;
    }
  }
}
