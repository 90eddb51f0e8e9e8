package dev.shunt.core.shm.ring;

import dev.shunt.core.Registration;
import java.nio.channels.SelectionKey;

/** What one selector keeps of one connection's registration. */
final class Watch {
  final Registration key;
  final GateSelector selector;

  final Doorkeeper door;

  /** Whether the selector will visit this watch before it next sleeps. Under the list's monitor. */
  volatile boolean listed;

  /** Whether the selector's sleep waits for this socket's input. Under the doorkeeper's monitor. */
  boolean sleptOn;

  // Only the selecting thread uses these.
  long lastActive;
  int idleSleeps;
  int readyIndex;

  Watch(Registration key, GateSelector selector, Doorkeeper door) {
    this.key = key;
    this.selector = selector;

    this.door = door;
  }

  /** With a time of 0, the selector's next review supplies one. */
  void noteActivity(long now) {
    lastActive = now;
    idleSleeps = 0;
  }

  /**
   * While this holds, the selecting thread may touch the ring: a descriptor is closed only after
   * that thread has seen its registration end.
   */
  boolean wantsInput() {
    int interests = key.interests();
    return interests != Registration.CANCELLED && (interests & SelectionKey.OP_READ) != 0;
  }
}
