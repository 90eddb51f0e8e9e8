package dev.shunt.agent.jdk;

import dev.shunt.core.Registration;
import dev.shunt.core.Selection;
import dev.shunt.core.TcpSocket;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import org.jspecify.annotations.Nullable;
import sun.nio.ch.ShuntUnix;

/** A key of the JDK's. It leads to the application's objects, so only its selector holds it. */
final class KeyRegistration extends Registration {
  final WeakReference<SelectionKey> key;

  KeyRegistration(Selection selection, @Nullable TcpSocket socket, SelectionKey key) {
    super(selection, socket);
    this.key = new WeakReference<>(key);
  }

  @Override
  public int interests() {
    SelectionKey held = key.get();
    try {
      return held != null && held.isValid() ? held.interestOps() : CANCELLED;
    } catch (CancelledKeyException cancelledMeanwhile) {
      return CANCELLED;
    }
  }

  @Override
  public void surviveReplacement(Replacement replacement) throws IOException {
    SelectionKey held = key.get();
    if (held == null) {
      replacement.run();
      return;
    }
    synchronized (ShuntUnix.updateLockOf(held)) {
      ShuntUnix.withdraw(held);
      try {
        replacement.run();
      } finally {
        ShuntUnix.restore(held);
      }
    }
  }
}
