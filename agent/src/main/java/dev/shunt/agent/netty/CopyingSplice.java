package dev.shunt.agent.netty;

import dev.shunt.agent.system.DescriptorNumbers;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.os.Memory;
import java.io.IOException;
import java.util.Arrays;
import sun.nio.ch.ShuntJdk;

/**
 * Makes one splice between a socket and a pipe as a read and a write, where the kernel's would go
 * past a ring or a layer. The caller holds the socket's monitor.
 */
final class CopyingSplice {
  /** A pipe that is writable takes so much at once, or nothing. */
  private static final int ATOMIC_PIPE_BYTES = 4096;

  private static final int MAX_FROM_PIPE = 64 << 10;

  private final NettyStreams streams;
  private final NettySocket socket;
  private final Memory memory;

  CopyingSplice(NettyStreams streams, NettySocket socket) {
    this.streams = streams;
    this.socket = socket;
    this.memory = streams.host.memory();
  }

  /** Takes from the socket only what the pipe is sure to accept. */
  int toPipe(int pipe, long length) throws IOException {
    if (new ShuntJdk().poll(DescriptorNumbers.standIn(pipe), SocketCalls.POLL_OUT, 0)
        != SocketCalls.POLL_OUT) {
      return -Errno.AGAIN;
    }
    int size = (int) Math.min(length, ATOMIC_PIPE_BYTES);
    Memory.Region block = memory.allocate(size);
    try {
      int count = streams.read(socket.tcp.number, block.address(), size, true);
      return count <= 0
          ? count
          : socket.natives.calls.writeAddress(pipe, block.address(), 0, count);
    } finally {
      block.free();
    }
  }

  /** What the socket does not take is not counted, so Netty asks again and it goes first. */
  int fromPipe(int pipe, long length) throws IOException {
    int size =
        (int) Math.min(length, socket.unsent.length > 0 ? socket.unsent.length : MAX_FROM_PIPE);
    Memory.Region block = memory.allocate(size);
    try {
      if (socket.unsent.length > 0) {
        memory.copyFromArray(socket.unsent, 0, block.address(), size);
      } else {
        size = socket.natives.calls.readAddress(pipe, block.address(), 0, size);
        if (size <= 0) {
          return size;
        }
        socket.unsent = new byte[size];
        memory.copyToArray(block.address(), socket.unsent, 0, size);
      }
      int count = streams.write(socket.tcp.number, block.address(), size, true);
      socket.unsent = Arrays.copyOfRange(socket.unsent, Math.max(0, count), socket.unsent.length);
      return count;
    } finally {
      block.free();
    }
  }
}
