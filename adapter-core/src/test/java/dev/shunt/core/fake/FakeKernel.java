package dev.shunt.core.fake;

import dev.shunt.core.Buffers;
import dev.shunt.core.FileSource;
import dev.shunt.core.Kernel;
import dev.shunt.core.Layer;
import dev.shunt.core.Registration;
import dev.shunt.core.Selection;
import dev.shunt.core.TcpSocket;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntUnaryOperator;

/** TCP in the heap, with small buffers. Calls that it leaves out fail. */
public final class FakeKernel extends Layer implements Kernel {
  private static final class End {
    final ArrayDeque<Byte> received = new ArrayDeque<>();
    final Map<SocketOption<?>, Object> options = new HashMap<>();
    End peer;
    int timeToLive = 64;
    boolean sawFin;
    boolean reset;
    boolean resetReported;
  }

  private final FakeMemory memory;
  private final int bufferSize;
  private final Map<TcpSocket, End> ends = new HashMap<>();

  /** Decides what reaches the server of each client's time to live. */
  public IntUnaryOperator route = IntUnaryOperator.identity();

  private final Set<Selection> woken = new HashSet<>();

  public FakeKernel(FakeMemory memory, int bufferSize) {
    super(null);
    this.memory = memory;
    this.bufferSize = bufferSize;
  }

  public synchronized void join(TcpSocket one, TcpSocket other) {
    ends.put(one, new End());
    ends.put(other, new End());
    ends.get(one).peer = ends.get(other);
    ends.get(other).peer = ends.get(one);
  }

  /** Resets the connection, and loses the last bytes that were on their way to this socket. */
  public synchronized void reset(TcpSocket socket, int lostBytes) {
    End end = ends.get(socket);
    for (int i = 0; i < lostBytes; i++) {
      end.received.removeLast();
    }
    end.reset = true;
    end.peer.reset = true;
    notifyAll();
  }

  @Override
  public void opened(TcpSocket socket) {}

  @Override
  public void exposing(List<TcpSocket> sockets) {}

  @Override
  public void abort(TcpSocket socket) {
    reset(socket, available(socket));
  }

  @Override
  public synchronized int sendUrgent(TcpSocket socket, byte value) {
    ends.get(socket).peer.received.add(value);
    return 1;
  }

  @Override
  public synchronized int timeToLive(TcpSocket socket) {
    return ends.get(socket).timeToLive;
  }

  @Override
  public synchronized void setTimeToLive(TcpSocket socket, int hops) {
    ends.get(socket).timeToLive = hops < 0 ? 64 : hops;
  }

  @Override
  public synchronized int timeToLiveOfHandshake(TcpSocket socket) {
    return route.applyAsInt(ends.get(socket).peer.timeToLive);
  }

  /** As Linux's, it has a third of its buffer free. */
  @Override
  public synchronized boolean isWritable(TcpSocket socket) {
    End end = ends.get(socket);
    return !end.reset && 3 * (bufferSize - end.peer.received.size()) >= bufferSize;
  }

  @Override
  public void established(TcpSocket socket) {}

  @Override
  public void exiting() {}

  @Override
  public void closing(TcpSocket socket) {}

  @Override
  public synchronized long read(TcpSocket socket, Buffers into, long offset, long length)
      throws IOException {
    End end = ends.get(socket);
    while (!isReadable(socket)) {
      if (!socket.isBlocking()) {
        return WOULD_BLOCK;
      }
      sleep(0);
    }
    if (end.received.isEmpty()) {
      if (end.reset && !end.resetReported) {
        end.resetReported = true;
        throw new IOException("Connection reset");
      }
      if (String.valueOf(socket.deferredError()).contains("reset")) {
        socket.throwDeferredError();
      }
      return END_OF_STREAM;
    }
    long count = Math.min(length, end.received.size());
    for (long i = 0; i < count; i++) {
      memory.put(into.addressAt(offset + i), new byte[] {end.received.remove()});
    }
    notifyAll();
    return count;
  }

  @Override
  public synchronized long write(TcpSocket socket, Buffers from, long offset, long length)
      throws IOException {
    socket.throwDeferredError();
    End end = ends.get(socket);
    long count = 0;
    while (count < length && !end.reset && !end.peer.sawFin) {
      if (end.peer.received.size() < bufferSize) {
        end.peer.received.add(memory.get(from.addressAt(offset + count++), 1)[0]);
      } else if (socket.isBlocking()) {
        notifyAll();
        sleep(0);
      } else {
        notifyAll();
        return count == 0 ? WOULD_BLOCK : count;
      }
    }
    notifyAll();
    if (count == 0) {
      boolean first = end.reset && !end.resetReported;
      end.resetReported = true;
      throw new IOException(first ? "Connection reset by peer" : "Broken pipe");
    }
    return count;
  }

  @Override
  public long transfer(TcpSocket socket, FileSource file, long position, long length)
      throws IOException {
    return file.sendTo(socket, position, length);
  }

  @Override
  public synchronized int available(TcpSocket socket) {
    return ends.get(socket).received.size();
  }

  @Override
  public synchronized void await(TcpSocket socket, int event, long nanos, BooleanSupplier stillOpen)
      throws IOException {
    End end = ends.get(socket);
    while (event == POLL_IN
        ? !isReadable(socket)
        : end.peer.received.size() == bufferSize && !end.reset) {
      sleep(0);
    }
  }

  @Override
  public synchronized void shutdown(TcpSocket socket, int direction) {
    End end = ends.get(socket);
    (direction == SHUT_WRITE ? end.peer : end).sawFin = true;
    notifyAll();
  }

  @Override
  public synchronized void close(TcpSocket socket) {
    End end = ends.get(socket);
    if (!end.received.isEmpty()
        || Integer.valueOf(0).equals(end.options.get(StandardSocketOptions.SO_LINGER))) {
      reset(socket, 0);
    }
    shutdown(socket, SHUT_WRITE);
  }

  @Override
  public synchronized void select(Selection selection, long timeoutMillis) throws IOException {
    boolean mayWait = timeoutMillis != 0;
    while (true) {
      for (Registration key : selection.registrations()) {
        if (isReadable(key.socket)) {
          selection.ready().add(key, POLL_IN);
        }
      }
      if (woken.remove(selection) || selection.ready().size() > 0 || !mayWait) {
        return;
      }
      sleep(Math.max(0, timeoutMillis));
      mayWait = timeoutMillis < 0;
    }
  }

  @Override
  public synchronized boolean wakeUp(Selection selection) {
    woken.add(selection);
    notifyAll();
    return true;
  }

  @Override
  public synchronized boolean isReadable(TcpSocket socket) {
    End end = ends.get(socket);
    return !end.received.isEmpty() || end.sawFin || end.reset;
  }

  @Override
  public synchronized boolean hasInputEnded(TcpSocket socket) {
    return ends.get(socket).sawFin || ends.get(socket).reset;
  }

  @Override
  public InetSocketAddress localAddress(TcpSocket socket) {
    return socket.local();
  }

  @Override
  public synchronized boolean isConnected(TcpSocket socket) {
    return !ends.get(socket).reset;
  }

  @Override
  public synchronized void setOption(
      TcpSocket socket, ProtocolFamily family, SocketOption<?> option, Object value) {
    ends.get(socket).options.put(option, value);
  }

  @Override
  public synchronized TcpSocket duplicate(TcpSocket socket) {
    TcpSocket copy = new TcpSocket(socket.descriptor, socket.number, socket.real(), memory);
    ends.put(copy, ends.get(socket));
    return copy;
  }

  @Override
  public IOException failure(TcpSocket socket, Failure cause) {
    return new IOException("Connection reset");
  }

  @Override
  public void learnEndpoints(TcpSocket socket) {}

  @Override
  public ProtocolFamily anyFamily() {
    return null;
  }

  public synchronized Object getOption(TcpSocket socket, SocketOption<?> option) {
    return option == StandardSocketOptions.SO_SNDBUF
        ? (Object) (bufferSize / 2)
        : ends.get(socket).options.getOrDefault(option, false);
  }

  @Override
  public Object getOption(TcpSocket socket, ProtocolFamily family, SocketOption<?> option) {
    return getOption(socket, option);
  }

  @SuppressWarnings("WaitNotInLoop") // Every caller loops.
  private void sleep(long millis) throws InterruptedIOException {
    try {
      wait(millis);
    } catch (InterruptedException stopped) {
      throw new InterruptedIOException();
    }
  }
}
