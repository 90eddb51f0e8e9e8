package dev.shunt.core;

import dev.shunt.core.os.Memory;
import dev.shunt.core.os.Probe;

/**
 * Counts one direction's calls and bytes on TCP. It also holds that direction's pass: so many calls
 * for which the shared-memory layer needs nothing but this count, and which may go straight to the
 * JDK. Unless stated, only the thread that holds the JDK's lock for the direction may change it.
 */
public final class Tally {
  private final Memory memory;
  private final Probe probe;

  private volatile long bytes;
  private volatile long fileBytes;

  /** Stored after {@link #bytes}, so whoever sees that a pass has ended sees all its bytes. */
  private volatile long calls;

  private long passEnd;
  private long ringBytes;

  // Where the counts are shown to other processes, or 0.
  private long tcpAddress;
  private long ringAddress;

  Tally(Memory memory) {
    this.memory = memory;
    this.probe = new Probe(memory);
  }

  /** Stays true until the pass's last call has been counted. */
  public boolean hasPass() {
    return calls < passEnd;
  }

  public void grantPass(long furtherCalls) {
    passEnd = calls + furtherCalls;
  }

  /** Takes the result of a read or write on TCP, and returns it. */
  @SuppressWarnings("NonAtomicVolatileUpdate")
  public long count(long result) {
    if (result > 0) {
      bytes += result;
      calls++;
      show(probe);
    }
    return result;
  }

  /** A file may be sent without the JDK's lock, so any thread may call. */
  public synchronized void countFile(long result) {
    fileBytes += Math.max(0, result);
    show();
  }

  /** Of the reads or writes that moved something. */
  public long calls() {
    return calls;
  }

  /** Without files. */
  public long callBytes() {
    return bytes;
  }

  public long bytes() {
    return bytes + fileBytes;
  }

  /**
   * Shows the counts at these addresses from now on, or with zeros nowhere. Any thread may call: a
   * count that it misses appears with the next one.
   */
  public synchronized void showAt(long tcpAddress, long ringAddress) {
    this.tcpAddress = tcpAddress;
    this.ringAddress = ringAddress;
    show();
  }

  /** It is shown with the next TCP call's count, or by {@link #show()}. */
  public void setRingBytes(long total) {
    ringBytes = total;
  }

  /** Any thread may call. */
  public synchronized void show() {
    show(new Probe(memory));
  }

  private void show(Probe threadsOwn) {
    long tcp = tcpAddress;
    long ring = ringAddress;
    if (tcp != 0 && ring != 0) {
      try {
        memory.putLong(ring, ringBytes);
        memory.putLong(tcp, bytes + fileBytes);
        threadsOwn.require(tcp);
      } catch (InternalError truncated) {
        tcpAddress = 0;
      }
    }
  }
}
