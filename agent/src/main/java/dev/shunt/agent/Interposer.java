package dev.shunt.agent;

import dev.shunt.core.Host;
import dev.shunt.core.ReadyKeys;
import dev.shunt.core.Selection;
import dev.shunt.core.SocketCalls;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the JDK's calls: here for selectors, and in its superclasses for sockets. The
 * bridge calls one object, so that the JIT can bind each call.
 */
final class Interposer extends StreamHooks {
  private final Selections selections = new Selections();

  Interposer(Host host, Descriptors descriptors, SocketCalls calls) {
    super(host, descriptors, calls);
  }

  @Override
  public int select(Selector selector, @Nullable Consumer<SelectionKey> action, long timeoutMillis)
      throws IOException {
    Selection selection = selections.of(selector);
    // An action might wake the selector up, which must then hold for the next select.
    if (honoursPasses && action == null && selection.usePass()) {
      try {
        return super.select(selector, null, timeoutMillis);
      } finally {
        selection.woken = false;
      }
    }
    ReadyKeys ready = selection.ready();
    try {
      selectApart(selection, timeoutMillis);
      int updated = 0;
      for (int i = 0; i < ready.size(); i++) {
        updated += deliver(selector, ready.key(i), ready.events(i), action);
      }
      return updated;
    } finally {
      ready.clear();
    }
  }

  @Override
  protected void selectThroughLayers(Object selection, long timeoutMillis) throws IOException {
    calls.select((Selection) selection, timeoutMillis);
  }

  @Override
  public boolean takeEvent(
      @Nullable Consumer<SelectionKey> action, SelectionKey key, int pollBits) {
    if (action instanceof ReadyKeys ready) {
      ready.add(key, host.socketOf(key), pollBits);
      return true;
    }
    return false;
  }

  @Override
  public boolean takeWakeup(Selector selector) {
    return selector.isOpen() && !calls.wakeUp(selections.of(selector));
  }

  @Override
  public void keyChanged(SelectionKey key) {
    calls.keyChanged(selections.of(key.selector()), key, host.socketOf(key));
  }

  @Override
  public void closing(Selector selector) {
    calls.wakeUp(selections.of(selector));
    selections.remove(selector);
  }
}
