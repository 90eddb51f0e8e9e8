package dev.shunt.core.shm;

import dev.shunt.core.Host;
import dev.shunt.core.shm.memory.Store;
import dev.shunt.core.shm.pairing.BusyBar;
import dev.shunt.core.shm.pairing.MeetingPlace;
import dev.shunt.core.shm.status.StatusBoard;
import dev.shunt.core.shm.waiting.Machine;
import dev.shunt.core.shm.waiting.WaitPolicy;

/** What all of a process's connections share. */
final class Commons {
  final MeetingPlace place;
  final Store store;
  final StatusBoard board;
  final WaitPolicy policy;
  final BusyBar busyBar = new BusyBar();

  Commons(Host host) {
    place = new MeetingPlace(host);
    store = new Store(host);
    policy = new WaitPolicy(host.options(), new Machine("/proc"));
    board = new StatusBoard(host, place, policy);
  }

  /** Lets go of every file that no open connection needs. */
  void leave() {
    store.close();
    place.leave();
    board.close();
  }
}
