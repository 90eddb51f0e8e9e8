package dev.shunt.core.tls;

import dev.shunt.core.Buffers;
import dev.shunt.core.Layer;
import dev.shunt.core.Layers;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.support.Attachment;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which socket each TLS session uses, and shows the session's plaintext to the layers. An
 * engine knows no socket, so it is found by its ciphertext. An {@code SSLSocket} makes its socket
 * calls on the thread that has called it.
 */
public final class TlsLayer extends Layer {
  private static final Attachment<Search> SEARCH = new Attachment<>();

  private final Layers layers;
  private final Map<Object, Session> sessions = Collections.synchronizedMap(new WeakHashMap<>());
  private final Map<String, Session> wrapped = Collections.synchronizedMap(new Latest<>());
  private final Map<String, TcpSocket> arrived = Collections.synchronizedMap(new Latest<>());

  /** The session to which this thread's next socket call belongs, if that has no socket yet. */
  @SuppressWarnings("ThreadLocalUsage") // One recording's sessions mean nothing to the next.
  private final ThreadLocal<@Nullable Session> calling = new ThreadLocal<>();

  /** For a socket's session. The layer of a later recording starts its own. */
  private static final class Search {
    final TlsLayer layer;
    final Signatures input = new Signatures();
    volatile boolean over;

    Search(TlsLayer layer) {
      this.layer = layer;
    }
  }

  /** Most signatures are claimed at once, and the others never. */
  private static final class Latest<V> extends LinkedHashMap<String, V> {
    private static final int MAX_KEPT = 16_384;

    @Override
    protected boolean removeEldestEntry(Map.Entry<String, V> eldest) {
      return size() > MAX_KEPT;
    }
  }

  public TlsLayer(Layers layers) {
    super(layers.top());
    this.layers = layers;
  }

  @Override
  public long read(TcpSocket socket, Buffers into, long offset, long length) throws IOException {
    bind(calling.get(), socket);
    long count = next.read(socket, into, offset, length);
    Search search = searchOn(socket);
    if (!search.over) {
      for (String signature : search.input.next(into, offset, count)) {
        arrived.put(signature, socket);
      }
    }
    return count;
  }

  @Override
  public long write(TcpSocket socket, Buffers from, long offset, long length) throws IOException {
    bind(calling.get(), socket);
    if (!searchOn(socket).over) {
      for (String signature : Signatures.offered(from, offset, length)) {
        bind(wrapped.remove(signature), socket);
      }
    }
    return next.write(socket, from, offset, length);
  }

  Session sessionOf(Object owner) {
    synchronized (sessions) {
      Session session = sessions.get(owner);
      if (session == null) {
        session = new Session();
        sessions.put(owner, session);
      }
      return session;
    }
  }

  void expectCallOf(@Nullable Session session) {
    calling.set(session != null && session.socket == null ? session : null);
  }

  void expectWriteOf(String signature, Session session) {
    wrapped.put(signature, session);
  }

  void claimReadOf(String signature, Session session) {
    TcpSocket socket = arrived.remove(signature);
    if (socket != null) {
      bind(session, socket);
    }
  }

  void sent(Session session, byte[] bytes) {
    TcpSocket socket = session.socket;
    if (socket == null) {
      session.keep(bytes);
    } else if (bytes.length > 0) {
      try {
        layers.top().plaintext(socket, true, bytes);
      } catch (IOException ended) {
        // The write that follows finds that out.
      }
    }
  }

  /** As {@link SocketCalls#plaintext}. */
  boolean received(Session session, byte[] bytes) throws IOException {
    TcpSocket socket = session.socket;
    return socket == null || bytes.length == 0 || layers.top().plaintext(socket, false, bytes);
  }

  private void bind(@Nullable Session session, TcpSocket socket) {
    if (session != null && session.socket == null) {
      searchOn(socket).over = true;
      sent(session, session.bind(socket));
    }
  }

  private Search searchOn(TcpSocket socket) {
    Search known = SEARCH.find(socket);
    if (known == null || known.layer != this) {
      known = new Search(this);
      SEARCH.attach(socket, known);
    }
    return known;
  }
}
