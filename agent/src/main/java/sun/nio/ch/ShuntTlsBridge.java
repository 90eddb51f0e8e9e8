package sun.nio.ch;

import java.io.IOException;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import org.jspecify.annotations.Nullable;

/**
 * What rewritten TLS classes call. It is defined under a name in {@code java.nio}, which all can
 * see.
 */
public final class ShuntTlsBridge {
  private static final byte[] NO_BYTES = {};

  private ShuntTlsBridge() {}

  public static void wrap(Object owner, Object sources, Object targets) {
    if (owner instanceof SSLEngine engine) {
      ShuntTlsHooks.current.wrapping(engine, sources, targets);
    }
  }

  public static void wrap(Object owner, Object sources, int offset, int length, Object targets) {
    wrap(owner, sources, targets);
  }

  public static void unwrap(Object owner, Object sources, Object targets) {
    if (owner instanceof SSLEngine engine) {
      ShuntTlsHooks.current.unwrapping(engine, sources, targets);
    }
  }

  public static void unwrap(Object owner, Object sources, int offset, int length, Object targets) {
    unwrap(owner, sources, targets);
  }

  public static @Nullable SSLEngineResult returned(@Nullable SSLEngineResult result) {
    return result == null ? null : ShuntTlsHooks.current.returned(result);
  }

  public static void deliver(Object output, byte[] bytes, int offset, int length) {
    ShuntTlsHooks.current.writing(output, bytes, offset, length);
  }

  public static void flush(Object output) {
    deliver(output, NO_BYTES, 0, 0);
  }

  public static void returned() {
    ShuntTlsHooks.current.written();
  }

  public static void read(Object input, byte[] bytes, int offset) {
    ShuntTlsHooks.current.reading(input, bytes, offset);
  }

  public static int returned(int count) throws IOException {
    return ShuntTlsHooks.current.read(count);
  }
}
