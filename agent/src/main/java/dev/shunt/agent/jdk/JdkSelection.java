package dev.shunt.agent.jdk;

import dev.shunt.core.Registration;
import dev.shunt.core.Selection;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sun.nio.ch.ShuntJdk;

/** One of the JDK's selectors. The application may drop that without closing it. */
final class JdkSelection extends Selection implements Consumer<SelectionKey> {
  private static final ShuntJdk JDK = new ShuntJdk();

  final WeakReference<Selector> selector;
  private final Descriptors descriptors;

  JdkSelection(Selector selector, Descriptors descriptors) {
    this.selector = new WeakReference<>(selector);
    this.descriptors = descriptors;
  }

  @Override
  public void poll(long timeoutMillis) throws IOException {
    JDK.select(Objects.requireNonNull(selector.get()), this, timeoutMillis);
  }

  /**
   * The JDK is given this object as its action, but calls it only if the hook for events failed.
   */
  @Override
  public void accept(SelectionKey key) {
    int readyOps = key.isValid() ? key.readyOps() : 0;
    int input = SelectionKey.OP_READ | SelectionKey.OP_ACCEPT;
    ready()
        .add(
            registrationOf(key),
            ((readyOps & input) != 0 ? SocketCalls.POLL_IN : 0)
                | ((readyOps & ~input) != 0 ? SocketCalls.POLL_OUT : 0));
  }

  @Override
  public List<Registration> registrations() {
    List<Registration> all = new ArrayList<>();
    try {
      for (SelectionKey key : Objects.requireNonNull(selector.get()).keys()) {
        all.add(registrationOf(key));
      }
    } catch (ClosedSelectorException closed) {
      // It has none any more.
    }
    return all;
  }

  /** Always the same object for a handled socket's key. Any thread may call. */
  Registration registrationOf(SelectionKey key) {
    TcpSocket socket = descriptors.find(ShuntJdk.descriptorOf(key));
    if (socket == null) {
      return new KeyRegistration(this, null, key);
    }
    Registration known = find(socket, key);
    return known != null ? known : findOrAdd(socket, key);
  }

  private static @Nullable Registration find(TcpSocket socket, SelectionKey key) {
    for (Registration registration : socket.registrations()) {
      if (registration instanceof KeyRegistration known && known.key.get() == key) {
        return known;
      }
    }
    return null;
  }

  private Registration findOrAdd(TcpSocket socket, SelectionKey key) {
    synchronized (socket) {
      Registration registration = find(socket, key);
      if (registration == null) {
        registration = new KeyRegistration(this, socket, key);
        socket.register(registration);
      }
      return registration;
    }
  }
}
