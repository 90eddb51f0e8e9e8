package dev.shunt.core.perturb;

import dev.shunt.core.Buffers;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.os.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A queue of bytes that were written and have yet to be sent. Its owner's monitor guards it. */
final class Backlog {
  private final Memory memory;
  private ByteBuffer bytes = ByteBuffer.allocate(0);

  Backlog(Memory memory) {
    this.memory = memory;
  }

  int size() {
    return bytes.remaining();
  }

  void add(Buffers from, long offset, int count) {
    byte[] added = new byte[count];
    from.copyOut(offset, added, count);
    if (bytes.capacity() - bytes.limit() < count) {
      bytes = ByteBuffer.allocate(2 * (size() + count)).put(bytes).flip();
    }
    int end = bytes.limit();
    bytes.limit(end + count).put(end, added);
  }

  /** Makes one write of its oldest bytes, and returns the result. */
  long send(SocketCalls calls, TcpSocket socket, int count) throws IOException {
    Memory.Region copy = memory.allocate(count);
    try {
      memory.copyFromArray(bytes.array(), bytes.position(), copy.address(), count);
      long sent = calls.write(socket, new Buffers(memory).wrap(copy.address(), count), 0, count);
      bytes.position(bytes.position() + (int) Math.max(0, sent));
      return sent;
    } finally {
      copy.free();
    }
  }

  void clear() {
    bytes = ByteBuffer.allocate(0);
  }
}
