package dev.shunt.core.fake;

import dev.shunt.core.Registration;
import dev.shunt.core.Selection;
import dev.shunt.core.TcpSocket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A selector on which a {@link FakeKernel} selects by itself. */
public final class FakeSelection extends Selection {
  private final List<Registration> keys = new CopyOnWriteArrayList<>();

  public Registration register(TcpSocket socket) {
    Registration key = new FakeKey(this, socket);
    keys.add(key);
    return key;
  }

  @Override
  public void poll(long timeoutMillis) {
    throw new UnsupportedOperationException();
  }

  @Override
  public List<Registration> registrations() {
    return keys;
  }
}
