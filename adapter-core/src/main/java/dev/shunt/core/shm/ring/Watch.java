package dev.shunt.core.shm.ring;

import dev.shunt.core.Registration;
import java.nio.channels.SelectionKey;

/** What one selector keeps of one connection. */
final class Watch {
  final GateSelector selector;
  final Doorkeeper door;

  /** Some servers register anew for each request. Changed under the doorkeeper's monitor. */
  volatile Registration key;

  /** Whether the selector will visit this watch before it next sleeps. Under the list's monitor. */
  volatile boolean listed;

  /**
   * Whether the selector's sleep waits for this socket's input. The selector sets it before it
   * counts as asleep, and an inviter reads it under the list's monitor.
   */
  boolean sleptOn;

  // Only the selecting thread uses these.
  boolean active;
  int idleSleeps;
  int readyIndex;

  Watch(Registration key, GateSelector selector, Doorkeeper door) {
    this.key = key;
    this.selector = selector;

    this.door = door;
  }

  /** It counts until the selector's next review. */
  void noteActivity() {
    active = true;
    idleSleeps = 0;
  }

  /**
   * While this holds, the selecting thread may touch the ring: a descriptor is closed only after
   * that thread has seen its registration end.
   */
  static boolean wantsInput(Registration key) {
    int interests = key.interests();
    return interests != Registration.CANCELLED && (interests & SelectionKey.OP_READ) != 0;
  }
}
