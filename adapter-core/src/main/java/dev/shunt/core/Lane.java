package dev.shunt.core;

import dev.shunt.core.os.Memory;
import dev.shunt.core.os.Probe;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One direction of a socket: the mode that says which way its next call takes, and its counts.
 * Unless stated, only the thread that holds the JDK's lock for the direction may change it.
 *
 * @param <R> what makes its calls on the ring
 */
public final class Lane<R> {
  /** The shared-memory layer sets it, for the calls that follow the one it is making. */
  public enum Mode {
    /** A call goes straight to the kernel, and is counted. A reader's gate stays shut meanwhile. */
    TCP,
    /** A call tries the ring, and goes down the layers if anything is out of the ordinary. */
    RING,
    /** A call goes down the layers. */
    LAYERS
  }

  private final Memory memory;
  private final Probe probe;

  /** Stored after {@link #bytes}, so whoever sees that a stay on TCP is over sees all its bytes. */
  private volatile Mode mode = Mode.LAYERS;

  private @Nullable R ring;
  private long lastCallOnTcp;

  private volatile long bytes;
  private volatile long fileBytes;
  private volatile long resentBytes;

  // Another thread may see older values of these.
  private long calls;
  private long ringBytes;
  private long ringCalls;

  // Where the counts are shown to other processes, or 0.
  private long tcpAddress;
  private long ringAddress;

  Lane(Memory memory) {
    this.memory = memory;
    this.probe = new Probe(memory);
  }

  public Mode mode() {
    return mode;
  }

  /** Valid in {@link Mode#RING}. */
  R ring() {
    return Objects.requireNonNull(ring);
  }

  /** Lasts until so many calls have moved something. */
  public void useTcp(long furtherCalls) {
    lastCallOnTcp = calls + furtherCalls;
    mode = furtherCalls > 0 ? Mode.TCP : Mode.LAYERS;
  }

  public void useRing(R callsOnRing) {
    ring = callsOnRing;
    mode = Mode.RING;
  }

  /** Any thread may call. */
  public void useLayers() {
    mode = Mode.LAYERS;
  }

  /** Takes the result of a read or write on TCP, and returns it. */
  @SuppressWarnings("NonAtomicVolatileUpdate")
  public long count(long result) {
    if (result > 0) {
      bytes += result;
      if (++calls == lastCallOnTcp) {
        mode = Mode.LAYERS;
      }
      show(probe);
    }
    return result;
  }

  /** It is shown with the next TCP call's count, or by {@link #show()}. */
  public void countOnRing(long count) {
    ringBytes += count;
    ringCalls++;
  }

  /** A file may be sent without the JDK's lock, so any thread may call. */
  public synchronized void countFile(long result) {
    fileBytes += Math.max(0, result);
    show();
  }

  /** These bytes have left the ring for TCP. Any thread may call. */
  public synchronized void countResent(long count) {
    resentBytes += count;
    show();
  }

  /** Of the reads or writes that moved something over TCP. */
  public long calls() {
    return calls;
  }

  /** What those calls have moved. */
  public long callBytes() {
    return bytes;
  }

  public long fileBytes() {
    return fileBytes;
  }

  /** All that has crossed TCP. */
  public long bytes() {
    return bytes + fileBytes + resentBytes;
  }

  public long ringCalls() {
    return ringCalls;
  }

  public long ringBytes() {
    return ringBytes - resentBytes;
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

  /** Any thread may call. */
  public synchronized void show() {
    show(new Probe(memory));
  }

  private void show(Probe threadsOwn) {
    long tcp = tcpAddress;
    long onRing = ringAddress;
    if (tcp != 0 && onRing != 0) {
      try {
        memory.putLong(onRing, ringBytes());
        memory.putLong(tcp, bytes());
        // On the usual processors this byte stays 0, so the probe never needs its second look.
        threadsOwn.require(tcp + Long.BYTES - 1);
      } catch (InternalError truncated) {
        tcpAddress = 0;
      }
    }
  }
}
