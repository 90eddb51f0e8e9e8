package dev.shunt.core.tls;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import org.jspecify.annotations.Nullable;

/**
 * Takes the plaintext out of calls on TLS. Each call is announced as it begins and as it returns.
 * Of calls within each other the innermost counts, so one that throws leaves nothing to unwind.
 */
public final class TlsCalls {
  private record Wrap(Session session, Positions plain, Positions encrypted) {}

  private record Unwrap(Session session, Positions plain) {}

  private record Read(Session session, ByteBuffer into) {}

  private final TlsLayer layer;

  @SuppressWarnings("ThreadLocalUsage") // A JVM has one of these.
  private final ThreadLocal<@Nullable Object> begun = new ThreadLocal<>();

  public TlsCalls(TlsLayer layer) {
    this.layer = layer;
  }

  public void wrapping(SSLEngine engine, @Nullable Object sources, @Nullable Object targets) {
    begun.set(new Wrap(layer.sessionOf(engine), new Positions(sources), new Positions(targets)));
  }

  /** The ciphertext is looked at now, since the JDK decrypts in place. */
  public void unwrapping(SSLEngine engine, @Nullable Object sources, @Nullable Object targets) {
    Session session = layer.sessionOf(engine);
    String signature =
        session.socket != null
            ? null
            : Signatures.of(new Positions(sources).ahead(Signatures.LENGTH));
    if (signature != null) {
      layer.claimReadOf(signature, session);
    }
    begun.set(new Unwrap(session, new Positions(targets)));
  }

  /** Returns the result that the application is to get. */
  public SSLEngineResult returned(SSLEngineResult result) {
    Object call = take();
    if (call instanceof Wrap wrap) {
      layer.sent(wrap.session, wrap.plain.moved(result.bytesConsumed()));
      String signature =
          wrap.session.socket != null
              ? null
              : Signatures.of(wrap.encrypted.moved(Signatures.LENGTH));
      if (signature != null) {
        layer.expectWriteOf(signature, wrap.session);
      }
    } else if (call instanceof Unwrap unwrap && !delivers(unwrap, result.bytesProduced())) {
      // The application reads on, and meets the ending on the socket itself.
      unwrap.plain.rewind();
      return new SSLEngineResult(
          result.getStatus(), result.getHandshakeStatus(), result.bytesConsumed(), 0);
    }
    return result;
  }

  /**
   * An {@code SSLSocket}'s output is about to write its handshake, or with bytes, the
   * application's.
   */
  public void writing(Object output, byte[] bytes, int offset, int length) {
    Session session = layer.sessionOf(output);
    layer.sent(session, Arrays.copyOfRange(bytes, offset, offset + length));
    layer.expectCallOf(session);
  }

  public void written() {
    layer.expectCallOf(null);
  }

  public void reading(Object input, byte @Nullable [] bytes, int offset) {
    if (bytes != null && offset >= 0 && offset <= bytes.length) {
      Session session = layer.sessionOf(input);
      begun.set(new Read(session, ByteBuffer.wrap(bytes).position(offset)));
      layer.expectCallOf(session);
    }
  }

  /** Returns the count that the application is to get. */
  public int read(int count) throws IOException {
    layer.expectCallOf(null);
    if (take() instanceof Read read && count > 0 && count <= read.into.remaining()) {
      byte[] bytes = new byte[count];
      read.into.get(bytes);
      return layer.received(read.session, bytes) ? count : -1;
    }
    return count;
  }

  private boolean delivers(Unwrap unwrap, int count) {
    try {
      return layer.received(unwrap.session, unwrap.plain.moved(count));
    } catch (IOException reset) {
      return false;
    }
  }

  private @Nullable Object take() {
    Object call = begun.get();
    begun.set(null);
    return call;
  }
}
