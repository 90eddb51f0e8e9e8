package dev.shunt.core.shm.ring;

import dev.shunt.core.Kernel;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.shm.waiting.Spinner;
import dev.shunt.core.shm.waiting.WaitPolicy;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * How one ring's reader waits without sleeping. Only the thread that holds the JDK's read lock may
 * use it.
 */
final class InputWait implements Spinner.Check {
  /** How stale a polling reader's view of the kernel may be: only there can a peer die. */
  private static final long KERNEL_CHECK_NANOS = 20_000;

  final Spinner spinner;

  /** The call in progress has had its spin before it came down the layers. */
  boolean spinIsSpent;

  /** Given with the wait in progress, if that is a virtual thread's. */
  @Nullable BooleanSupplier stillOpen;

  private final Kernel kernel;
  private final TcpSocket socket;
  private final Doorkeeper door;
  private long lastKernelCheck;

  InputWait(Kernel kernel, TcpSocket socket, Doorkeeper door, WaitPolicy policy) {
    this.kernel = kernel;
    this.socket = socket;
    this.door = door;
    this.spinner = new Spinner(policy, this);
  }

  /** Asked now and then during a spin. */
  @Override
  public boolean mustStop() throws IOException {
    if (kernel.isReadable(socket)) {
      door.noteKernelEvent();
      return true;
    }
    BooleanSupplier open = stillOpen;
    return open != null && (!open.getAsBoolean() || Thread.currentThread().isInterrupted());
  }

  /** For a reader that polls an open gate, and finds nothing. */
  boolean kernelHasNews() throws IOException {
    long now = System.nanoTime();
    if (!door.takeKernelEvent() && now - lastKernelCheck < KERNEL_CHECK_NANOS) {
      return false;
    }
    // While there is news, each read asks again.
    boolean news = kernel.isReadable(socket);
    lastKernelCheck = news ? now - KERNEL_CHECK_NANOS : now;
    return news;
  }

  /** Waits for an open gate to change, and returns it. */
  long onOpenGate(Ring ring, long maxNanos) throws IOException {
    long empty = door.emptyGate;
    long gate = empty;
    if (spinner.begin(maxNanos, 0)) {
      boolean inTime;
      do {
        inTime = spinner.pause();
        gate = ring.gate();
      } while (gate == empty && inTime);
      spinner.end(gate != empty && Gate.state(gate) == Gate.OPEN);
    }
    spinIsSpent = gate == empty;
    return gate;
  }

  /** Returns whether there is now something to read. */
  boolean onAnyGate(Ring ring, long maxNanos) throws IOException {
    boolean spent = spinIsSpent;
    spinIsSpent = false;
    int input = Doorkeeper.NOTHING_YET;
    if (!spent && spinner.begin(maxNanos, 0)) {
      if (!door.invite()) {
        return false;
      }
      boolean inTime = true;
      while ((input = door.input(ring)) == Doorkeeper.NOTHING_YET && inTime) {
        inTime = spinner.pause();
      }
      spinner.end(input == Doorkeeper.IN_RING);
    } else if (spinner.isBackingOff()) {
      long reads = spinner.waitsToSkip();
      if (door.useTcp(reads)) {
        spinner.skip(reads);
      }
      return false;
    }
    return input == Doorkeeper.IN_RING
        || input == Doorkeeper.TCP_DUE
        || (spinner.wasStopped() && kernel.isReadable(socket));
  }
}
