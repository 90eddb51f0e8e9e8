package sun.nio.ch;

import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.channels.SelectionKey;
import java.nio.file.Path;
import jdk.internal.misc.Unsafe;

/** The JDK's internals that {@code redirect} needs. It is defined only for that option. */
public final class ShuntUnix {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long EPOLL = UNSAFE.objectFieldOffset(EPollSelectorImpl.class, "epfd");
  private static final long UPDATE_LOCK =
      UNSAFE.objectFieldOffset(EPollSelectorImpl.class, "updateLock");
  private static final long EVENTS =
      UNSAFE.objectFieldOffset(SelectionKeyImpl.class, "registeredEvents");
  private static final long NUMBER = UNSAFE.objectFieldOffset(FileDescriptor.class, "fd");
  private static final int EPOLL_ADD = 1;
  private static final int EPOLL_DELETE = 2;

  private final Method dup2;

  public ShuntUnix() throws IOException {
    dup2 = ShuntJdk.privateNative(InheritedChannel.class, "dup2", int.class, int.class);
  }

  public FileDescriptor open() throws IOException {
    return UnixDomainSockets.socket();
  }

  public int connect(FileDescriptor fd, Path path) throws IOException {
    return UnixDomainSockets.connect(fd, path);
  }

  public void duplicateOnto(int fd, int target) throws IOException {
    ShuntJdk.invoke(dup2, null, fd, target);
  }

  /** While it is held, the key's selector tells the kernel of no change. */
  public static Object updateLockOf(SelectionKey key) {
    return key.selector() instanceof EPollSelectorImpl epoll
        ? UNSAFE.getReference(epoll, UPDATE_LOCK)
        : new Object();
  }

  /** Takes the key's socket out of the kernel's selector, if it is in. */
  public static void withdraw(SelectionKey key) {
    control(key, EPOLL_DELETE);
  }

  public static void restore(SelectionKey key) {
    control(key, EPOLL_ADD);
  }

  private static void control(SelectionKey key, int operation) {
    int events = UNSAFE.getInt(key, EVENTS);
    if (events != 0 && key.selector() instanceof EPollSelectorImpl epoll && epoll.isOpen()) {
      int fd = UNSAFE.getInt(ShuntJdk.descriptorOf(key), NUMBER);
      EPoll.ctl(UNSAFE.getInt(epoll, EPOLL), operation, fd, events);
    }
  }
}
