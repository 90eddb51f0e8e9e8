package dev.shunt.core.fake;

import dev.shunt.core.Host;
import dev.shunt.core.Journal;
import dev.shunt.core.SocketTable;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.Options;
import dev.shunt.core.support.Log;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;

/** A process on a fake kernel. */
public final class FakeHost implements Host {
  public final List<String> messages = new CopyOnWriteArrayList<>();

  public Journal journal;
  public long nanoTime;

  /** What a thread was last asked for. None is started. */
  public volatile Runnable background;

  public boolean heapToSpare = true;

  private final Options options;
  private final FakeMemory memory;
  private final FakeKernel kernel;
  private final SocketTable sockets = new SocketTable();
  private final Log log =
      new Log(Log.Level.INFO) {
        @Override
        protected void write(Level level, String message) {
          messages.add(level + " " + message);
        }
      };
  private int lastNumber;

  public FakeHost(String options, FakeMemory memory, FakeKernel kernel) {
    this.options = new Options(options, new Properties(), Map.of());
    this.memory = memory;
    this.kernel = kernel;
  }

  public TcpSocket socket(int localPort, int peerPort) {
    TcpSocket socket = new FakeSocket(kernel, ++lastNumber, memory).tcp;
    socket.setLocal(new InetSocketAddress(InetAddress.getLoopbackAddress(), localPort));
    socket.setPeer(new InetSocketAddress(InetAddress.getLoopbackAddress(), peerPort));
    socket.markEstablished();
    sockets.add(socket);
    return socket;
  }

  @Override
  public Options options() {
    return options;
  }

  @Override
  public FakeKernel kernel() {
    return kernel;
  }

  @Override
  public FakeMemory memory() {
    return memory;
  }

  @Override
  public Log log() {
    return log;
  }

  @Override
  public SocketTable sockets() {
    return sockets;
  }

  @Override
  public Journal journal() {
    return journal;
  }

  @Override
  public boolean supportsRing() {
    return true;
  }

  @Override
  public void startThread(String name, Runnable work) {
    background = work;
  }

  @Override
  public List<Thread> virtualThreads(int limit) {
    return List.of();
  }

  @Override
  public long nanoTime() {
    return nanoTime;
  }

  @Override
  public boolean hasHeapToSpare() {
    return heapToSpare;
  }
}
