package dev.shunt.core.shm.ring;

import dev.shunt.core.Selection;
import dev.shunt.core.TcpSocket;
import java.lang.ref.WeakReference;
import java.nio.channels.SelectionKey;

/**
 * One selector's registration of one connection. A key leads to the application's objects, so only
 * the selector keeps it alive.
 */
final class Watch extends WeakReference<SelectionKey> {
  final GateSelector selector;
  final TcpSocket socket;
  final Doorkeeper door;

  /** Whether the selector will visit this watch before it next sleeps. Under the list's monitor. */
  boolean listed;

  /** Whether the selector's sleep waits for this socket's input. Under the doorkeeper's monitor. */
  boolean sleptOn;

  // Only the selecting thread uses these.
  long lastActive;
  int idleSleeps;
  int readyIndex;

  Watch(SelectionKey key, GateSelector selector, TcpSocket socket, Doorkeeper door) {
    super(key);
    this.selector = selector;
    this.socket = socket;
    this.door = door;
  }

  /** With a time of 0, the selector's next review supplies one. */
  void noteActivity(long now) {
    lastActive = now;
    idleSleeps = 0;
  }

  /**
   * While this holds, the selecting thread may touch the ring: the JDK closes a descriptor only
   * after that very thread has deregistered its key.
   */
  boolean wantsInput() {
    int interests = interests();
    return interests != Selection.CANCELLED && (interests & SelectionKey.OP_READ) != 0;
  }

  /** The key's {@code OP_*} bits, or {@link Selection#CANCELLED}. */
  int interests() {
    SelectionKey key = get();
    return key == null ? Selection.CANCELLED : Selection.interestsOf(key);
  }

  boolean isValid() {
    SelectionKey key = get();
    return key != null && key.isValid();
  }
}
