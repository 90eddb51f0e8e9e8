package dev.shunt.agent.diagnosis;

import dev.shunt.agent.tls.TlsRewriter;
import dev.shunt.core.support.Log;
import dev.shunt.core.tls.TlsLayer;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import org.jspecify.annotations.Nullable;

/** The JVM's view inside TLS, which an attach can add and a detach take away. */
final class JvmPlaintext {
  private final Diagnosis diagnosis;
  private final Instrumentation instrumentation;
  private boolean hooked;
  private @Nullable TlsLayer layer;
  private boolean endsWithRecording;

  JvmPlaintext(Diagnosis diagnosis, Instrumentation instrumentation) {
    this.diagnosis = diagnosis;
    this.instrumentation = instrumentation;
  }

  synchronized void start(boolean forOneRecording) {
    if (layer != null) {
      endsWithRecording &= forOneRecording;
      return;
    }
    try {
      if (!hooked) {
        TlsRewriter.install(instrumentation, diagnosis.host.log());
        hooked = true;
      }
    } catch (IOException
        | ReflectiveOperationException
        | UnmodifiableClassException
        | LinkageError refused) {
      diagnosis.host.log().log(Log.Level.WARN, "plaintext=true cannot hook TLS: " + refused);
      return;
    }
    TlsLayer stacked = new TlsLayer(diagnosis.layers);
    diagnosis.layers.stack(stacked, true);
    TlsRewriter.connect(stacked);
    layer = stacked;
    endsWithRecording = forOneRecording;
  }

  synchronized void recordingEnded() {
    if (layer != null && endsWithRecording) {
      TlsRewriter.connect(null);
      diagnosis.layers.unstack(layer);
      layer = null;
    }
  }
}
