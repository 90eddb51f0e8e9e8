package dev.shunt.agent.netty;

import static dev.shunt.core.SocketCalls.END_OF_STREAM;
import static dev.shunt.core.SocketCalls.WOULD_BLOCK;

import dev.shunt.core.Buffers;
import dev.shunt.core.Lane;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.os.Memory;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;

/** Hands the calls that move a handled socket's bytes to the router or the layers. */
abstract class NettyStreams extends NettyLifeCycle {
  /** Longer than a ring's reader may go without asking the kernel. */
  private static final long END_SEARCH_NANOS = 50_000;

  NettyStreams(NettyCopy copy) {
    super(copy);
  }

  @Override
  public int read(int fd, long address, int length, boolean isSocket) throws IOException {
    NettySocket socket = find(fd);
    if (socket == null || length == 0) {
      NativeCalls calls = copy.natives().calls;
      return isSocket
          ? calls.recvAddress(fd, address, 0, length)
          : calls.readAddress(fd, address, 0, length);
    }
    synchronized (socket) {
      TcpSocket tcp = socket.tcp;
      if (socket.closed) {
        return -Errno.BAD_DESCRIPTOR;
      }
      try {
        long count = router.read(tcp, address, length);
        return (int)
            toNative(
                count == WOULD_BLOCK && socket.peerEnded ? insist(tcp, address, length) : count);
      } catch (Errno failed) {
        return failed.result;
      }
    }
  }

  @Override
  public int write(int fd, long address, int length, boolean isSocket) throws IOException {
    NettySocket socket = find(fd);
    if (socket == null || length == 0) {
      NativeCalls calls = copy.natives().calls;
      return isSocket
          ? calls.sendAddress(fd, address, 0, length)
          : calls.writeAddress(fd, address, 0, length);
    }
    synchronized (socket) {
      try {
        return socket.closed
            ? -Errno.BAD_DESCRIPTOR
            : (int) toNative(router.write(socket.tcp, address, length));
      } catch (Errno failed) {
        return failed.result;
      }
    }
  }

  @Override
  public long writev(int fd, long vector, int pieces) throws IOException {
    NettySocket socket = find(fd);
    if (socket == null || pieces == 0) {
      return copy.natives().calls.writevAddresses(fd, vector, pieces);
    }
    synchronized (socket) {
      try {
        return socket.closed
            ? -Errno.BAD_DESCRIPTOR
            : toNative(router.writev(socket.tcp, vector, pieces));
      } catch (Errno failed) {
        return failed.result;
      }
    }
  }

  /** Netty uses this form only for a lone composite buffer. */
  @Override
  public long writev(int fd, ByteBuffer[] buffers, int first, int count, long maxBytes)
      throws IOException {
    if (find(fd) == null) {
      return (Long) forward("writev", fd, buffers, first, count, maxBytes);
    }
    Memory memory = host.memory();
    Memory.Region vector = memory.allocate(count * Buffers.IOVEC_SIZE);
    try {
      int pieces = 0;
      long left = maxBytes;
      for (int i = first; i < first + count && left > 0; i++) {
        long length = Math.min(left, buffers[i].remaining());
        if (length > 0) {
          long entry = vector.address() + (long) pieces++ * Buffers.IOVEC_SIZE;
          memory.putLong(entry, addressOf(buffers[i]) + buffers[i].position());
          memory.putLong(entry + Long.BYTES, length);
          left -= length;
        }
      }
      return writev(fd, vector.address(), pieces);
    } finally {
      vector.free();
      Reference.reachabilityFence(buffers);
    }
  }

  @Override
  public long sendFile(int fd, Object region, long start, long done, long length)
      throws IOException {
    NettySocket socket = find(fd);
    if (socket == null || length == 0) {
      return (Long) forward("sendFile", fd, region, start, done, length);
    }
    synchronized (socket) {
      try {
        return socket.closed
            ? -Errno.BAD_DESCRIPTOR
            : toNative(
                layers
                    .top()
                    .transfer(
                        socket.tcp, new FileRegion(socket, region, start), start + done, length));
      } catch (Errno failed) {
        return failed.result;
      }
    }
  }

  @Override
  public int splice(int from, long fromOffset, int to, long toOffset, long length)
      throws IOException {
    NettySocket source = find(from);
    NettySocket socket = source != null ? source : find(to);
    if (socket == null || length == 0) {
      return (Integer) forward("splice0", from, fromOffset, to, toOffset, length);
    }
    synchronized (socket) {
      TcpSocket tcp = socket.tcp;
      tcp.markSpliced();
      if (source != null && !socket.closed && router.modeOf(tcp.received) == Lane.Mode.TCP) {
        return (int)
            tcp.received.count(
                (Integer) forward("splice0", from, fromOffset, to, toOffset, length));
      }
      if (source == null
          && !socket.closed
          && socket.unsent.length == 0
          && router.modeOf(tcp.sent) == Lane.Mode.TCP) {
        return (int)
            tcp.sent.count((Integer) forward("splice0", from, fromOffset, to, toOffset, length));
      }
      CopyingSplice splice = new CopyingSplice(this, socket);
      return source != null ? splice.toPipe(to, length) : splice.fromPipe(from, length);
    }
  }

  /**
   * Netty hears once that the peer has ended, and then counts on reading to the end, as the kernel
   * would never say "not yet". A legal fault or a ring's reader may, for a moment.
   */
  private long insist(TcpSocket tcp, long address, int length) throws IOException {
    long start = System.nanoTime();
    while (true) {
      boolean last = System.nanoTime() - start >= END_SEARCH_NANOS;
      long count = router.read(tcp, address, length);
      if (count != WOULD_BLOCK || last) {
        return count;
      }
    }
  }

  private static long toNative(long count) {
    return count >= 0 ? count : count == END_OF_STREAM ? 0 : -Errno.AGAIN;
  }
}
