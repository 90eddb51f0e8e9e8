package dev.shunt.agent.tls;

import dev.shunt.core.tls.TlsCalls;
import dev.shunt.core.tls.TlsLayer;
import java.io.IOException;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import org.jspecify.annotations.Nullable;
import sun.nio.ch.ShuntTlsHooks;

/** Passes the hooks' calls on. It can be loaded only once its superclass is defined. */
final class TlsFrontEnd extends ShuntTlsHooks {
  private final TlsCalls calls;

  private TlsFrontEnd(TlsCalls calls) {
    this.calls = calls;
  }

  static void install(@Nullable TlsLayer layer) {
    current = layer == null ? new ShuntTlsHooks() : new TlsFrontEnd(new TlsCalls(layer));
  }

  @Override
  public void wrapping(SSLEngine engine, @Nullable Object sources, @Nullable Object targets) {
    calls.wrapping(engine, sources, targets);
  }

  @Override
  public void unwrapping(SSLEngine engine, @Nullable Object sources, @Nullable Object targets) {
    calls.unwrapping(engine, sources, targets);
  }

  @Override
  public SSLEngineResult returned(SSLEngineResult result) {
    return calls.returned(result);
  }

  @Override
  public void writing(Object output, byte[] bytes, int offset, int length) {
    calls.writing(output, bytes, offset, length);
  }

  @Override
  public void written() {
    calls.written();
  }

  @Override
  public void reading(Object input, byte @Nullable [] bytes, int offset) {
    calls.reading(input, bytes, offset);
  }

  @Override
  public int read(int count) throws IOException {
    return calls.read(count);
  }
}
