package dev.shunt.agent.diagnosis;

import dev.shunt.agent.log.AgentLog;
import dev.shunt.core.Host;
import dev.shunt.core.Layer;
import dev.shunt.core.options.Options;
import dev.shunt.core.support.Log;
import dev.shunt.core.trace.Tracer;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The JVM's own recording, which can stop and start again. */
final class JvmTracing {
  private final Diagnosis diagnosis;
  private @Nullable Tracer tracer;
  private @Nullable Layer layer;
  private boolean prints;

  JvmTracing(Diagnosis diagnosis) {
    this.diagnosis = diagnosis;
  }

  /** Returns false if it is tracing already. */
  synchronized boolean start(Options options, boolean print, String agent, boolean attached)
      throws IOException {
    if (tracer != null && (prints || tracer.isRecording())) {
      return false;
    }
    stop();
    if (options.plaintext) {
      diagnosis.plaintext.start(attached || options.traceNanos > 0);
    }
    Host host = diagnosis.host;
    String name = host.options().name;
    Tracer begun =
        new Tracer(host, options, print ? new AgentLog(Log.Level.TRACE, name, null) : null);
    Layer top = begun.begin(diagnosis.layers.top(), name, agent, attached);
    diagnosis.layers.stack(top, true);
    diagnosis.journal = begun;
    tracer = begun;
    layer = top;
    prints = print;
    if (attached) {
      new RunningJvm(host).noteBlockedCalls(begun);
      begun.lookAround();
    }
    if (options.traceNanos > 0) {
      host.startThread("shunt-timer", new Timer(begun, options.traceNanos));
    }
    return true;
  }

  /** Stops recording, and lifts the faults that came with an attach. */
  synchronized void detach() {
    stop();
    diagnosis.liftAttachedFaults();
  }

  private void stop() {
    if (tracer != null && layer != null) {
      diagnosis.layers.unstack(layer);
      diagnosis.journal = null;
      tracer.end(true);
      diagnosis.plaintext.recordingEnded();
      tracer = null;
      layer = null;
      notifyAll();
    }
  }

  private final class Timer implements Runnable {
    private final Tracer timed;
    private final long deadline;

    Timer(Tracer timed, long nanos) {
      this.timed = timed;
      this.deadline = System.nanoTime() + nanos;
    }

    @Override
    public void run() {
      synchronized (JvmTracing.this) {
        while (tracer == timed) {
          long left = deadline - System.nanoTime();
          try {
            if (left > 0) {
              TimeUnit.NANOSECONDS.timedWait(JvmTracing.this, left);
            } else {
              detach();
            }
          } catch (InterruptedException byTheApplication) {
            // The time still counts.
          }
        }
      }
    }
  }
}
