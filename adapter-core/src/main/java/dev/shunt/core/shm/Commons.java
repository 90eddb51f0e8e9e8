package dev.shunt.core.shm;

import dev.shunt.core.Host;
import dev.shunt.core.shm.pairing.BusyBar;
import dev.shunt.core.shm.pairing.MeetingPlace;
import dev.shunt.core.shm.status.StatusBoard;
import dev.shunt.core.shm.status.Totals;
import dev.shunt.core.shm.waiting.Machine;
import dev.shunt.core.shm.waiting.WaitPolicy;

/** What all of a process's connections share. */
final class Commons {
  final MeetingPlace place;
  final StatusBoard board;
  final WaitPolicy policy;
  final BusyBar busyBar = new BusyBar();

  /** Of the connections that have closed. Its own monitor guards it. */
  final Totals closed = new Totals();

  Commons(Host host) {
    place = new MeetingPlace(host);
    board = new StatusBoard(host, place);
    policy = new WaitPolicy(host.options(), new Machine("/proc"));
  }
}
