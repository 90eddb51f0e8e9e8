package dev.shunt.agent;

import dev.shunt.agent.diagnosis.Diagnosis;
import dev.shunt.agent.jdk.JdkFrontEnd;
import dev.shunt.agent.jdk.JdkKernel;
import dev.shunt.agent.jdk.JdkRewriter;
import dev.shunt.agent.system.InliningBarrier;
import dev.shunt.agent.system.UnsafeMemory;
import dev.shunt.agent.system.VirtualThreads;
import dev.shunt.core.Host;
import dev.shunt.core.Journal;
import dev.shunt.core.Kernel;
import dev.shunt.core.Layers;
import dev.shunt.core.SocketTable;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.Options;
import dev.shunt.core.os.Memory;
import dev.shunt.core.support.Detour;
import dev.shunt.core.support.Log;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.List;
import jdk.internal.access.SharedSecrets;
import jdk.internal.misc.InnocuousThread;
import org.jspecify.annotations.Nullable;
import sun.nio.ch.ShuntBridge;

/** This JVM, as the layers see it. It can be loaded only once the bridge is defined. */
final class JvmHost implements Host, Runnable {
  // The JDK runs its ten exit slots in order, and the application's shutdown hooks in slot 1.
  private static final int LAST_EXIT_SLOT = 9;
  private static final int FIRST_FREE_EXIT_SLOT = 3;

  private static final int EXIT_UNFIRED = 3;

  /** Several times what a first pairing allocates. */
  private static final long SPARE_HEAP_BYTES = 2 << 20;

  private final Options options;
  private final Log log;
  private final JdkRewriter rewriter;
  private final Memory memory = new UnsafeMemory();
  private final SocketTable sockets = new SocketTable();

  private final JdkKernel kernel = new JdkKernel(sockets, memory);

  final Layers layers;
  final Diagnosis diagnosis;

  private volatile @Nullable Boolean hooksMatch;

  JvmHost(Options options, Log log, JdkRewriter rewriter, Instrumentation instrumentation) {
    this.options = options;
    this.log = log;
    this.layers = new Layers(kernel, sockets, options);
    this.diagnosis = new Diagnosis(this, layers, instrumentation);
    this.rewriter = rewriter;
  }

  /** Rewrites the JDK, whose calls still go straight to the kernel. */
  void hook() throws UnmodifiableClassException {
    rewriter.install();
    for (int slot = LAST_EXIT_SLOT; slot >= FIRST_FREE_EXIT_SLOT; slot--) {
      try {
        SharedSecrets.getJavaLangAccess().registerShutdownHook(slot, false, this);
        return;
      } catch (InternalError taken) {
        // Another agent has it.
      }
    }
  }

  /** Sends the JDK's socket calls down the layers from now on. */
  void interpose() {
    Detour.install(new InliningBarrier());
    ShuntBridge.install(new JdkFrontEnd(this, layers));
  }

  @Override
  public @Nullable Journal journal() {
    return diagnosis.journal();
  }

  /** Runs at exit. */
  @Override
  public void run() {
    boolean passes = diagnosis.reportUnfired();
    layers.top().exiting();
    if (!passes) {
      Runtime.getRuntime().halt(EXIT_UNFIRED);
    }
  }

  @Override
  public Options options() {
    return options;
  }

  @Override
  public Kernel kernel() {
    return kernel;
  }

  @Override
  public Memory memory() {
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
  public void startThread(String name, Runnable work) {
    Thread thread = InnocuousThread.newSystemThread(name, work);
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public List<Thread> virtualThreads(int limit) {
    return VirtualThreads.list(limit);
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public boolean hasHeapToSpare() {
    Runtime heap = Runtime.getRuntime();
    return heap.maxMemory() - heap.totalMemory() + heap.freeMemory() >= SPARE_HEAP_BYTES;
  }

  @Override
  @SuppressWarnings("removal")
  public boolean supportsRing() {
    if (System.getSecurityManager() != null) {
      // Even a warning would need its permission.
      return false;
    }
    Boolean known = hooksMatch;
    return known != null ? known : checkHooks();
  }

  /** Returns whether all match, and warns once if not. */
  synchronized boolean checkHooks() {
    Boolean known = hooksMatch;
    if (known != null) {
      return known;
    }
    String mismatch = rewriter.findMismatch();
    if (mismatch != null) {
      log.stayingOnTcp(mismatch + ", so traces and faults may miss calls");
    } else if (rewriter.ranWithoutHooks()) {
      for (TcpSocket socket : sockets.snapshot()) {
        socket.markCallsMissed();
      }
    }
    hooksMatch = mismatch == null;
    return mismatch == null;
  }
}
