package sun.nio.ch;

import java.io.IOException;
import java.nio.channels.spi.AbstractSelectableChannel;
import java.util.concurrent.locks.ReentrantLock;
import jdk.internal.misc.Unsafe;

/**
 * Mends the races in which the JDK closes a channel's descriptor under a call. Without the agent
 * that call only fails, but here its ring would be unmapped.
 */
final class ShuntChannels {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long READ_LOCK =
      UNSAFE.objectFieldOffset(SocketChannelImpl.class, "readLock");
  private static final long WRITE_LOCK =
      UNSAFE.objectFieldOffset(SocketChannelImpl.class, "writeLock");
  private static final long NON_BLOCKING =
      UNSAFE.objectFieldOffset(AbstractSelectableChannel.class, "nonBlocking");

  private ShuntChannels() {}

  /** Before JDK 21.0.6 a selector closes a descriptor without waiting for a call to leave. */
  static void awaitCalls(SocketChannelImpl channel) {
    passThrough(lockOf(channel, READ_LOCK));
    passThrough(lockOf(channel, WRITE_LOCK));
  }

  /**
   * A close waits for calls in the way that the channel's mode asks for, so it misses one that has
   * seen the other mode. The JDK stores the mode only after it has let calls in again, and this
   * stores it before. Returns false for its own call of the JDK's method.
   */
  @SuppressWarnings("ThreadPriorityCheck") // The closing thread needs a core for a moment.
  static boolean configureBlocking(SocketChannelImpl channel, boolean blocking) throws IOException {
    ReentrantLock reads = lockOf(channel, READ_LOCK);
    ReentrantLock writes = lockOf(channel, WRITE_LOCK);
    if (reads.isHeldByCurrentThread()) {
      return false;
    }
    reads.lock();
    try {
      writes.lock();
      try {
        channel.implConfigureBlocking(blocking);
        UNSAFE.putBooleanVolatile(channel, NON_BLOCKING, !blocking);
        // A close that has begun may have seen the old mode. It is about to shut new calls out.
        while (!channel.isOpen() && channel.isConnected()) {
          Thread.yield();
        }
        return true;
      } finally {
        writes.unlock();
      }
    } finally {
      reads.unlock();
    }
  }

  private static ReentrantLock lockOf(SocketChannelImpl channel, long field) {
    return (ReentrantLock) UNSAFE.getReference(channel, field);
  }

  @SuppressWarnings("LockNotBeforeTry")
  private static void passThrough(ReentrantLock lock) {
    lock.lock();
    lock.unlock();
  }
}
