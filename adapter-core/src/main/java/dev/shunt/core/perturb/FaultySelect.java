package dev.shunt.core.perturb;

import dev.shunt.core.ReadyKeys;
import dev.shunt.core.Registration;
import dev.shunt.core.Selection;
import dev.shunt.core.SocketCalls;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * A select as the faults let it end: without events that they hold, and with bytes that they put
 * back.
 */
final class FaultySelect {
  /** The sockets with bytes of which the kernel's selectors know nothing. */
  final Set<Pushback> pushedBack = ConcurrentHashMap.newKeySet();

  private final SocketCalls next;

  FaultySelect(SocketCalls next) {
    this.next = next;
  }

  /** The kernel keeps reporting a hidden event, so the rest of the wait is spent in steps. */
  void select(Selection selection, long timeoutMillis) throws IOException {
    long start = System.nanoTime();
    try {
      for (long left = timeoutMillis; ; ) {
        List<Registration> unread = readersOfPushedBackBytes(selection);
        next.select(selection, unread.isEmpty() ? left : 0);
        for (Registration key : unread) {
          selection.ready().merge(key, SocketCalls.POLL_IN);
        }
        boolean hidSome = hideHeldEvents(selection.ready());
        if (!hidSome
            || left == 0
            || selection.ready().size() > 0
            || selection.wokenDuringFault
            || Thread.currentThread().isInterrupted()) {
          return;
        }
        Pause.unpinned(FaultyConnection.HOLD_STEP_NANOS);
        long spentMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        left = timeoutMillis < 0 ? -1 : Math.max(0, timeoutMillis - spentMillis);
      }
    } finally {
      selection.wokenDuringFault = false;
    }
  }

  private List<Registration> readersOfPushedBackBytes(Selection selection) {
    List<Registration> readers = new ArrayList<>();
    for (Pushback pushback : pushedBack) {
      for (Registration key : pushback.socket.registrations()) {
        if (key.selection == selection
            && key.isValid()
            && (key.interests() & SelectionKey.OP_READ) != 0) {
          readers.add(key);
        }
      }
    }
    return readers;
  }

  private static boolean hideHeldEvents(ReadyKeys ready) throws IOException {
    boolean hidSome = false;
    for (int i = ready.size() - 1; i >= 0; i--) {
      int hidden = 0;
      for (FaultyConnection faulty = FaultLayer.topOf(ready.key(i).socket);
          faulty != null;
          faulty = faulty.beneath) {
        hidden |= faulty.hiddenEvents(ready.events(i));
      }
      hidSome |= hidden != 0;
      ready.removeEvents(i, hidden);
    }
    return hidSome;
  }
}
