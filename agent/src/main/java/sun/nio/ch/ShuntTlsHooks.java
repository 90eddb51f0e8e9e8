package sun.nio.ch;

import java.io.IOException;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import org.jspecify.annotations.Nullable;

/** What the agent does in calls on TLS. This one does nothing. */
public class ShuntTlsHooks {
  public static volatile ShuntTlsHooks current = new ShuntTlsHooks();

  public void wrapping(SSLEngine engine, @Nullable Object sources, @Nullable Object targets) {}

  public void unwrapping(SSLEngine engine, @Nullable Object sources, @Nullable Object targets) {}

  public SSLEngineResult returned(SSLEngineResult result) {
    return result;
  }

  public void writing(Object output, byte[] bytes, int offset, int length) {}

  public void written() {}

  public void reading(Object input, byte @Nullable [] bytes, int offset) {}

  public int read(int count) throws IOException {
    return count;
  }
}
