package dev.shunt.agent.jdk;

import dev.shunt.core.Host;
import dev.shunt.core.Layers;
import dev.shunt.core.ReadyKeys;
import dev.shunt.core.Selection;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the JDK's calls: here for selectors, and in its superclasses for sockets. The
 * bridge calls one object, so that the JIT can bind each call.
 */
public final class JdkFrontEnd extends JdkStreams {
  private final Selections selections;

  public JdkFrontEnd(Host host, Layers layers) {
    super(host, layers);
    this.selections = new Selections(descriptors);
  }

  @Override
  public int select(Selector selector, @Nullable Consumer<SelectionKey> action, long timeoutMillis)
      throws IOException {
    Selection selection = selections.of(selector);
    // An action might wake the selector up, which must then hold for the next select.
    if (action == null && router.selectsOnTcp(selection)) {
      try {
        return super.select(selector, null, timeoutMillis);
      } finally {
        selection.woken = false;
      }
    }
    ReadyKeys ready = selection.ready();
    try {
      router.select(selection, timeoutMillis);
      int updated = 0;
      for (int i = 0; i < ready.size(); i++) {
        SelectionKey key = ((KeyRegistration) ready.key(i)).key.get();
        updated += key == null ? 0 : deliver(selector, key, ready.events(i), action);
      }
      return updated;
    } finally {
      ready.clear();
    }
  }

  @Override
  public boolean takeEvent(
      @Nullable Consumer<SelectionKey> action, SelectionKey key, int pollBits) {
    if (action instanceof JdkSelection selection) {
      selection.ready().add(selection.registrationOf(key), pollBits);
      return true;
    }
    return false;
  }

  @Override
  public boolean takeWakeup(Selector selector) {
    return selector.isOpen() && !layers.top().wakeUp(selections.of(selector));
  }

  @Override
  public void keyChanged(SelectionKey key) {
    router.keyChanged(selections.of(key.selector()).registrationOf(key));
  }

  @Override
  public void closing(Selector selector) {
    layers.top().wakeUp(selections.of(selector));
    selections.remove(selector);
  }
}
