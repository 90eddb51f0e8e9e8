package dev.shunt.core;

import dev.shunt.core.os.Memory;
import dev.shunt.core.support.Attachment;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A descriptor that was classified as TCP. It refers to no channel or {@code Socket}, so that the
 * JDK's cleaner can still close one that the application forgot.
 */
public final class TcpSocket extends Attachment.Holder {
  private static final InetSocketAddress UNKNOWN = InetSocketAddress.createUnresolved("", 0);
  private static final Registration[] NO_REGISTRATIONS = {};

  public final FileDescriptor descriptor;
  public final int number;

  /** The record of the read in progress. */
  public final Buffers input;

  /** The record of the write in progress. */
  public final Buffers output;

  public final Lane<RingCalls.Reader> received;
  public final Lane<RingCalls.Writer> sent;

  /** While the descriptor is a Unix socket's, the TCP socket that it once was. */
  public volatile @Nullable TcpSocket displaced;

  private volatile RealCalls real;
  private volatile Registration[] registrations = NO_REGISTRATIONS;
  private boolean adopted;
  private boolean accepted;
  private volatile boolean blocking = true;
  private volatile boolean nonBlockingChannel;
  private volatile boolean asynchronous;
  private volatile boolean established;
  private volatile boolean callsMissed;
  private volatile boolean spliced;
  private volatile boolean exposed;
  private volatile boolean endInDoubt;
  private volatile InetSocketAddress local = UNKNOWN;
  private volatile InetSocketAddress peer = UNKNOWN;
  private volatile @Nullable IOException deferredError;

  public TcpSocket(FileDescriptor descriptor, int number, RealCalls real, Memory memory) {
    this.descriptor = descriptor;
    this.number = number;
    this.real = real;
    this.input = new Buffers(memory);
    this.output = new Buffers(memory);
    this.received = new Lane<>(memory);
    this.sent = new Lane<>(memory);
  }

  public RealCalls real() {
    return real;
  }

  /** A socket that was open before the agent came turns out to be another front end's. */
  public void claim(RealCalls owner) {
    real = owner;
  }

  /** Its places in selectors, some of which may have ended. Do not change the array. */
  public Registration[] registrations() {
    return registrations;
  }

  /** Adds one, and drops those that have ended. */
  public synchronized void register(Registration added) {
    Registration[] kept = new Registration[registrations.length + 1];
    int count = 0;
    for (Registration registration : registrations) {
      if (registration.isValid()) {
        kept[count++] = registration;
      }
    }
    kept[count++] = added;
    registrations = Arrays.copyOf(kept, count);
  }

  /** The reads and writes that have moved something over TCP. */
  public long tcpCalls() {
    return sent.calls() + received.calls();
  }

  /** What those calls have moved. */
  public long tcpCallBytes() {
    return sent.callBytes() + received.callBytes();
  }

  /** The descriptor's own mode, which differs from the channel's during a timed call. */
  public boolean isBlocking() {
    return blocking;
  }

  public void setBlocking(boolean blocking) {
    this.blocking = blocking;
  }

  /** Whether it was open before the agent came, so that {@link #descriptor} is only a stand-in. */
  public boolean isAdopted() {
    return adopted;
  }

  public void markAdopted() {
    adopted = true;
  }

  /** Whether this is a server's end. It is known before the layers see the socket. */
  public boolean isAccepted() {
    return accepted;
  }

  public void markAccepted() {
    accepted = true;
  }

  /** Whether the application itself is prepared for a call to move nothing, or less than asked. */
  public boolean isNonBlockingChannel() {
    return (nonBlockingChannel && !blocking) || asynchronous;
  }

  public void setNonBlockingChannel(boolean nonBlockingChannel) {
    this.nonBlockingChannel = nonBlockingChannel;
  }

  public boolean isAsynchronous() {
    return asynchronous;
  }

  public void markAsynchronous() {
    asynchronous = true;
  }

  /** Whether some of its bytes may have passed no hook, so that the counts are too low. */
  public boolean mayHaveMissedCalls() {
    return callsMissed;
  }

  public void markCallsMissed() {
    callsMissed = true;
  }

  /** Whether the kernel has been asked to move its bytes to or from a pipe. */
  public boolean isSpliced() {
    return spliced;
  }

  public void markSpliced() {
    spliced = true;
  }

  /** Whether the application has got hold of its descriptor. */
  public boolean isExposed() {
    return exposed;
  }

  public void markExposed() {
    exposed = true;
  }

  /** Whether an end of stream may really be a reset, which only the layers can tell. */
  public boolean isEndInDoubt() {
    return endInDoubt;
  }

  public void markEndInDoubt() {
    endInDoubt = true;
  }

  public boolean isEstablished() {
    return established;
  }

  public void markEstablished() {
    established = true;
  }

  /** Unresolved, with port 0, until bound or connected. */
  public InetSocketAddress local() {
    return local;
  }

  public void setLocal(InetSocketAddress local) {
    this.local = local;
  }

  /** Unresolved, with port 0, until a connect begins. */
  public InetSocketAddress peer() {
    return peer;
  }

  public void setPeer(InetSocketAddress peer) {
    this.peer = peer;
  }

  /**
   * Keeps the error that a write met after it had moved bytes. The kernel would return the count
   * and leave the error for the next call.
   */
  public void deferError(IOException error) {
    deferredError = error;
    endInDoubt = true;
    sent.useLayers();
  }

  /** Called before a write. */
  public void throwDeferredError() throws IOException {
    IOException error = deferredError;
    if (error != null) {
      deferredError = null;
      throw error;
    }
  }

  public @Nullable IOException deferredError() {
    return deferredError;
  }
}
