package dev.shunt.core.shm.status;

/** Sums over connections. */
public final class Totals {
  public long connections;
  public long pairedConnections;
  public long sentRing;
  public long sentTcp;
  public long receivedRing;
  public long receivedTcp;

  // Of the whole process.
  public long savedNanos;
  public long spunNanos;

  public void add(Totals other) {
    connections += other.connections;
    pairedConnections += other.pairedConnections;
    sentRing += other.sentRing;
    sentTcp += other.sentTcp;
    receivedRing += other.receivedRing;
    receivedTcp += other.receivedTcp;
    savedNanos += other.savedNanos;
    spunNanos += other.spunNanos;
  }
}
