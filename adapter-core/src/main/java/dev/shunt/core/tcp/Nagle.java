package dev.shunt.core.tcp;

import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import java.io.IOException;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import java.net.StandardSocketOptions;

/**
 * Holds TCP_NODELAY on for a layer that would otherwise cause 40 ms stalls, and shows the layers
 * above their own value.
 */
public final class Nagle {
  private final SocketCalls below;
  private final ProtocolFamily anyFamily;
  private final TcpSocket socket;

  private volatile boolean suspended;
  private boolean wantedNoDelay;

  public Nagle(SocketCalls below, ProtocolFamily anyFamily, TcpSocket socket) {
    this.below = below;
    this.anyFamily = anyFamily;
    this.socket = socket;
  }

  public boolean isSuspended() {
    return suspended;
  }

  public synchronized void suspend() {
    try {
      if (!suspended) {
        wantedNoDelay = (Boolean) getOption(anyFamily, StandardSocketOptions.TCP_NODELAY);
        setBelow(true);
        suspended = true;
      }
    } catch (IOException closed) {
      // Nothing more will be sent, so nothing can be held back.
    }
  }

  public synchronized void resume() {
    try {
      if (suspended) {
        setBelow(wantedNoDelay);
        suspended = false;
      }
    } catch (IOException closed) {
      // As in suspend().
    }
  }

  /** Takes any option. */
  public synchronized Object getOption(ProtocolFamily family, SocketOption<?> option)
      throws IOException {
    return suspended && option == StandardSocketOptions.TCP_NODELAY
        ? wantedNoDelay
        : below.getOption(socket, family, option);
  }

  /** Takes any option. */
  public synchronized void setOption(ProtocolFamily family, SocketOption<?> option, Object value)
      throws IOException {
    if (suspended
        && option == StandardSocketOptions.TCP_NODELAY
        && value instanceof Boolean noDelay) {
      wantedNoDelay = noDelay;
    } else {
      below.setOption(socket, family, option, value);
    }
  }

  private void setBelow(boolean noDelay) throws IOException {
    below.setOption(socket, anyFamily, StandardSocketOptions.TCP_NODELAY, noDelay);
  }
}
