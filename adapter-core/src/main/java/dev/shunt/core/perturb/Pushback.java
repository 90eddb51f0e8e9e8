package dev.shunt.core.perturb;

import dev.shunt.core.Buffers;
import dev.shunt.core.Layer;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.os.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Bytes of one socket that were read only to be looked at, since neither the JDK nor a ring can
 * peek. To the layers above they have yet to be read.
 */
final class Pushback extends Layer {
  private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  final TcpSocket socket;

  private final Memory memory;

  /** It is in this set while it has bytes, of which the kernel's selectors know nothing. */
  private final Set<Pushback> filled;

  private ByteBuffer bytes = NOTHING;

  Pushback(SocketCalls next, TcpSocket socket, Memory memory, Set<Pushback> filled) {
    super(next);
    this.socket = socket;
    this.memory = memory;
    this.filled = filled;
  }

  synchronized int size() {
    return bytes.remaining();
  }

  /** It must be empty. */
  synchronized void unread(byte[] read) {
    bytes = ByteBuffer.wrap(read);
    filled.add(this);
  }

  synchronized void clear() {
    bytes = NOTHING;
    filled.remove(this);
  }

  @Override
  public long read(TcpSocket socket, Buffers into, long offset, long length) throws IOException {
    return size() > 0 ? take(into, offset, length) : next.read(socket, into, offset, length);
  }

  @Override
  public int available(TcpSocket socket) throws IOException {
    return size() + next.available(socket);
  }

  @Override
  public void await(TcpSocket socket, int event, long nanos, @Nullable BooleanSupplier stillOpen)
      throws IOException {
    if (event != POLL_IN || size() == 0) {
      next.await(socket, event, nanos, stillOpen);
    }
  }

  private synchronized long take(Buffers into, long offset, long length) {
    long done = 0;
    while (done < length && bytes.hasRemaining()) {
      long room = Math.min(length - done, into.contiguousAt(offset + done));
      int step = (int) Math.min(room, bytes.remaining());
      memory.copyFromArray(bytes.array(), bytes.position(), into.addressAt(offset + done), step);
      bytes.position(bytes.position() + step);
      done += step;
    }
    if (!bytes.hasRemaining()) {
      clear();
    }
    // A close may have emptied it since the caller looked.
    return done > 0 ? done : INTERRUPTED;
  }
}
