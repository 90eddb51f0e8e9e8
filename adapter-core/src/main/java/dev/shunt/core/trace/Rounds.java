package dev.shunt.core.trace;

import dev.shunt.core.Host;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.Values;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The thread {@code shunt-trace}, which looks at what stands still, since that makes no call. */
final class Rounds implements Runnable {
  private static final long TICK_MILLIS = 250;
  private static final long MAX_TICK_MILLIS = 2000;
  private static final long REST_FACTOR = 20;

  private final Tracer tracer;
  private final Recorder recorder;
  private final Host host;
  private final Sightings sightings;
  private final KernelQueues queues;
  final boolean seesThreads = ModuleLayer.boot().findModule("java.management").isPresent();

  /** Under the recorder's monitor. */
  private boolean started;

  private boolean still;
  private int stillPart;
  private long lastNews = System.nanoTime();
  private long quietNoted;

  Rounds(Tracer tracer, Stacks stacks, Host host) {
    this.tracer = tracer;
    this.recorder = tracer.recorder;
    this.host = host;
    this.sightings = new Sightings(recorder, stacks, host);
    this.queues = new KernelQueues(recorder);
  }

  /** Under the recorder's monitor. */
  void begin() {
    if (!started && recorder.isRecording()) {
      started = true;
      try {
        host.startThread("shunt-trace", this);
      } catch (OutOfMemoryError | SecurityException noThread) {
        // A wait that never ends then has no stack.
      }
    }
  }

  @Override
  public void run() {
    long cheapest = 0;
    for (long lastCost = 0; recorder.isRecording(); ) {
      try {
        Thread.sleep(Math.max(TICK_MILLIS, Math.min(MAX_TICK_MILLIS, REST_FACTOR * cheapest)));
      } catch (InterruptedException byTheApplication) {
        // It only looks sooner.
      }
      long start = System.nanoTime();
      look(false);
      // One dear look may have loaded classes. Two mean many threads.
      long cost = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      cheapest = Math.min(cost, lastCost);
      lastCost = cost;
    }
  }

  /** Never under the recorder's monitor, since it may stop the JVM and reads files. */
  @SuppressWarnings("deprecation") // Thread.threadId is not in JDK 17.
  synchronized void look(boolean atEverything) {
    if (!recorder.isRecording() || !host.hasHeapToSpare()) {
      return;
    }
    try {
      Set<Thread> readersAndWriters = new HashSet<>();
      Set<Long> inCalls = new HashSet<>();
      Map<TcpSocket, SocketSubject> quiet = new LinkedHashMap<>();
      synchronized (recorder) {
        for (Call call : recorder.callsInProgress()) {
          if (!call.awaitsRoom()) {
            inCalls.add(call.caller().getId());
          }
          if (call.subject instanceof SocketSubject) {
            readersAndWriters.add(call.caller());
          }
        }
        long now = System.nanoTime();
        for (TcpSocket socket : host.sockets().snapshot()) {
          SocketSubject subject = tracer.knownSubjectOf(socket);
          if (subject != null
              && socket.isEstablished()
              && (atEverything || now - subject.turn.lastMove >= Values.MESSAGE_PAUSE_NANOS)) {
            quiet.put(socket, subject);
          }
        }
      }
      tracer.slowWaits.look();
      for (SocketSubject subject : quiet.values()) {
        tracer.senders.noteIdle(subject);
      }
      boolean news = seesThreads && sightings.look(inCalls, atEverything);
      noteStillness(!readersAndWriters.isEmpty() && !canAnyGoOn(readersAndWriters), news);
      if (queues.look(quiet, atEverything)) {
        lastNews = System.nanoTime();
        quietNoted = 0;
      }
    } catch (IOException | OutOfMemoryError | SecurityException | LinkageError notNow) {
      // The next look tries again.
    }
  }

  /**
   * Also each time that the quiet has doubled, so that a killed process's trace shows how long it
   * lasted.
   */
  private void noteStillness(boolean stillNow, boolean news) {
    long now = System.nanoTime();
    lastNews = news ? now : lastNews;
    quietNoted = news ? 0 : quietNoted;
    synchronized (recorder) {
      boolean doubled = now - lastNews >= Math.max(2 * Values.MESSAGE_PAUSE_NANOS, 2 * quietNoted);
      if (stillNow != still || doubled || (still && stillPart != recorder.part())) {
        still = stillNow;
        stillPart = recorder.part();
        quietNoted = doubled ? now - lastNews : quietNoted;
        recorder.emit(recorder.noteOfProcess(RecordType.STILL).add(still ? 1 : 0));
      }
    }
  }

  /** Whether one of the application's threads is running, or will wake by itself. */
  private static boolean canAnyGoOn(Set<Thread> inSockets) {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread[] threads = new Thread[2 * root.activeCount() + 16];
    for (int i = root.enumerate(threads) - 1; i >= 0; i--) {
      ThreadGroup group = threads[i].getThreadGroup();
      if (group == null
          || group == root
          || group.getName().equals("InnocuousThreadGroup")
          || threads[i].getName().equals("DestroyJavaVM")
          || inSockets.contains(threads[i])) {
        continue;
      }
      Thread.State state = threads[i].getState();
      // Virtual threads cannot be listed.
      if ((state != Thread.State.WAITING && state != Thread.State.BLOCKED)
          || group.getName().equals("CarrierThreads")) {
        return true;
      }
    }
    return false;
  }
}
