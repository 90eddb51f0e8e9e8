package dev.shunt.core;

import dev.shunt.core.options.Options;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.util.ArrayList;
import java.util.List;

/** The stack of layers, and the steps of a socket's life that every front end takes alike. */
public final class Layers {
  private final Kernel kernel;
  private final SocketTable sockets;
  private final Options options;
  private volatile SocketCalls top;
  private volatile boolean allowsShortcuts;

  /** What that was before each layer was stacked, the latest last. */
  private final List<Boolean> allowedShortcuts = new ArrayList<>();

  public Layers(Kernel kernel, SocketTable sockets, Options options) {
    this.kernel = kernel;
    this.sockets = sockets;
    this.options = options;
    this.top = kernel;
  }

  /** It changes when tracing is attached. */
  public SocketCalls top() {
    return top;
  }

  /** Whether a call may skip them all, where the lowest has set a {@link Lane.Mode} for that. */
  public boolean allowsShortcuts() {
    return allowsShortcuts;
  }

  /**
   * Puts a layer on top.
   *
   * @param needsEveryCall whether it must see each read, write and select
   */
  public synchronized void stack(SocketCalls layer, boolean needsEveryCall) {
    allowedShortcuts.add(allowsShortcuts);
    allowsShortcuts = !needsEveryCall && (allowsShortcuts || top == kernel);
    top = layer;
  }

  /** Takes a layer off again. Beneath one that has come since, it stays. */
  public synchronized void unstack(Layer layer) {
    if (top == layer) {
      top = layer.next;
      allowsShortcuts = allowedShortcuts.remove(allowedShortcuts.size() - 1);
    }
  }

  /** Begins to handle a new socket. */
  public void open(TcpSocket socket) {
    top.opened(socket);
    sockets.add(socket);
  }

  /**
   * Comes before a connect. Lets the socket go, and returns false, if its ports are not handled.
   */
  public boolean keepsHandling(TcpSocket socket, int peerPort) {
    boolean handled = options.handles(socket.local().getPort(), peerPort);
    if (!handled) {
      sockets.remove(socket);
    }
    return handled;
  }

  public int connect(TcpSocket socket, ProtocolFamily family, InetSocketAddress peer)
      throws IOException {
    socket.setPeer(peer);
    int result = top.connect(socket, family, peer);
    if (result > 0) {
      establish(socket);
    }
    return result;
  }

  public boolean finishConnect(TcpSocket socket) throws IOException {
    boolean connected = top.finishConnect(socket);
    if (connected && !socket.isEstablished()) {
      establish(socket);
    }
    return connected;
  }

  /** The application is about to get these sockets' descriptors. */
  public void expose(List<TcpSocket> exposed) {
    for (TcpSocket socket : exposed) {
      socket.markExposed();
    }
    top.exposing(exposed);
  }

  /** Begins to handle a socket that an accept has returned. */
  public void openAccepted(TcpSocket socket, InetSocketAddress peer) {
    socket.setPeer(peer);
    socket.markAccepted();
    open(socket);
    establish(socket);
  }

  private void establish(TcpSocket socket) {
    try {
      kernel.learnEndpoints(socket);
    } catch (IOException closedMeanwhile) {
      // The caller's next call finds that out.
      return;
    }
    socket.markEstablished();
    top.established(socket);
  }
}
