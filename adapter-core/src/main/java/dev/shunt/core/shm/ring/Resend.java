package dev.shunt.core.shm.ring;

import dev.shunt.core.Buffers;
import dev.shunt.core.Host;
import dev.shunt.core.Kernel;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.os.Word;
import java.io.IOException;
import java.net.StandardSocketOptions;

/**
 * Takes a ring's unread bytes back and sends them over TCP, for a reader that will look only there.
 * The caller keeps every TCP write and the close out, and nothing has followed those bytes yet.
 */
final class Resend {
  private static final long PATIENCE_NANOS = 1_000_000_000;

  private final Kernel kernel;
  private final TcpSocket socket;
  private final Buffers view;

  Resend(Host host, TcpSocket socket) {
    this.kernel = host.kernel();
    this.socket = socket;
    this.view = new Buffers(host.memory());
  }

  /** Returns how many bytes it has moved, which is all or none. */
  int move(Ring ring) throws IOException {
    ring.retire();
    // Only now is it final, as an ordinary write takes no lock.
    long tail = Gate.tail(Word.value(ring.gate()));
    int unread = ring.occupied(tail);
    if (unread == 0 || !fitsInKernel(unread)) {
      return 0;
    }
    // If this process dies halfway, the reader must get a reset and not a clean end.
    Object linger = kernel.getOption(socket, kernel.anyFamily(), StandardSocketOptions.SO_LINGER);
    kernel.setOption(socket, kernel.anyFamily(), StandardSocketOptions.SO_LINGER, 0);
    try {
      while (!ring.withdraw(tail - unread)) {
        int left = ring.occupied(tail);
        if (left == 0 || left >= unread) {
          return 0;
        }
        unread = left;
      }
      send(ring, tail - unread, unread);
      return unread;
    } finally {
      kernel.setOption(socket, kernel.anyFamily(), StandardSocketOptions.SO_LINGER, linger);
    }
  }

  /** A writable socket has a third of its buffer free, of which the JDK reports the half. */
  private boolean fitsInKernel(int bytes) throws IOException {
    return kernel.isWritable(socket)
        && bytes
            <= (Integer)
                    kernel.getOption(socket, kernel.anyFamily(), StandardSocketOptions.SO_SNDBUF)
                / 2;
  }

  private void send(Ring ring, long position, int length) throws IOException {
    long start = System.nanoTime();
    for (int done = 0; done < length; ) {
      ring.wrap(view, position + done, length - done);
      long count = kernel.write(socket, view, 0, view.length());
      if (count > 0) {
        done += (int) count;
      } else if (System.nanoTime() - start < PATIENCE_NANOS) {
        kernel.await(socket, SocketCalls.POLL_OUT, PATIENCE_NANOS, null);
      } else {
        throw new IOException("Shunt: the kernel did not take the bytes that left shared memory");
      }
    }
  }
}
