package dev.shunt.core.perturb;

import dev.shunt.core.Host;
import dev.shunt.core.Journal;
import dev.shunt.core.Layer;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketException;

/**
 * Repeats a connect that failed at once with ECONNABORTED, which means that it was never tried.
 * Above this layer it is too late: the JDK closes the channel on any failure.
 */
public final class RetryLayer extends Layer {
  private final Host host;

  public RetryLayer(SocketCalls next, Host host) {
    super(next);
    this.host = host;
  }

  @Override
  public int connect(TcpSocket socket, ProtocolFamily family, InetSocketAddress peer)
      throws IOException {
    for (int retries = host.options().connectRetries; ; retries--) {
      try {
        return next.connect(socket, family, peer);
      } catch (SocketException failure) {
        if (retries == 0 || !isAborted(failure)) {
          throw failure;
        }
        Journal journal = host.journal();
        if (journal != null) {
          journal.failedAttempt(socket, failure);
        }
      }
    }
  }

  /** The JDK gives this errno no class of its own. This matches both glibc's words and musl's. */
  private static boolean isAborted(SocketException failure) {
    return String.valueOf(failure.getMessage()).contains("onnection abort");
  }
}
