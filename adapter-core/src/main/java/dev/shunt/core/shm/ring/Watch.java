package dev.shunt.core.shm.ring;

import dev.shunt.core.Selection;
import dev.shunt.core.TcpSocket;
import java.nio.channels.SelectionKey;

/** One selector's registration of one connection. */
final class Watch {
  final SelectionKey key;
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
    this.key = key;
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
    int interests = Selection.interestsOf(key);
    return interests != Selection.CANCELLED && (interests & SelectionKey.OP_READ) != 0;
  }
}
