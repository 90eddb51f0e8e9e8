package sun.nio.ch;

import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketException;
import java.net.SocketOption;
import java.nio.channels.FileChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import jdk.internal.vm.annotation.DontInline;
import org.jspecify.annotations.Nullable;
import sun.net.ConnectionResetException;

/**
 * The JDK's socket calls as they are without an agent, reachable from outside their package. The
 * agent's hooks override them; a plain instance is its way to the kernel.
 */
public class ShuntJdk {
  private static final int ECONNABORTED = 103;
  private static final int ECONNRESET = 104;
  private static final int ETIMEDOUT = 110;

  /** The one dispatcher whose calls the hooks let through. Made late, as few JVMs need it. */
  private static @Nullable NativeDispatcher unhooked;

  private static @Nullable Method transferTo0;
  private static @Nullable Method checkConnect;
  private static @Nullable Method getIntOption0;
  private static @Nullable Method setIntOption0;
  private static @Nullable Method dup;

  public ShuntJdk() {}

  // What the JDK tells the agent.

  public void created(FileDescriptor fd) {}

  public void madeAsynchronous(FileDescriptor fd) {}

  public void channelConfigured(FileDescriptor fd, boolean blocking) {}

  public void closing(FileDescriptor fd) {}

  /** The application is about to get this descriptor. */
  public void exposing(FileDescriptor fd) {}

  /** It is about to get a way to every socket's. */
  public void exposingAll() {}

  public void keyChanged(SelectionKey key) {}

  public void closing(Selector selector) {}

  public void polling(int fd, int events) {}

  /** Returns whether the agent has taken the event, to deliver it later. */
  public boolean takeEvent(Consumer<SelectionKey> action, SelectionKey key, int pollBits) {
    return false;
  }

  /** Returns whether the kernel need not be told. */
  public boolean takeWakeup(Selector selector) {
    return false;
  }

  // What the agent can stand in for.

  public void bind(ProtocolFamily family, FileDescriptor fd, InetAddress address, int port)
      throws IOException {
    Net.bind(family, fd, address, port);
  }

  public void listen(FileDescriptor fd, int backlog) throws IOException {
    Net.listen(fd, backlog);
  }

  public int connect(ProtocolFamily family, FileDescriptor fd, InetAddress address, int port)
      throws IOException {
    return Net.connect(family, fd, address, port);
  }

  public boolean pollConnectNow(FileDescriptor fd) throws IOException {
    return Net.pollConnectNow(fd);
  }

  /** What an asynchronous channel calls in place of {@link #pollConnectNow}. */
  public void checkConnect(int fd) throws IOException {
    if (checkConnect == null) {
      checkConnect =
          privateNative(UnixAsynchronousSocketChannelImpl.class, "checkConnect", int.class);
    }
    invoke(checkConnect, null, fd);
  }

  public int accept(FileDescriptor fd, FileDescriptor accepted, InetSocketAddress[] peer)
      throws IOException {
    return Net.accept(fd, accepted, peer);
  }

  public InetSocketAddress localAddress(FileDescriptor fd) throws IOException {
    return Net.localAddress(fd);
  }

  @DontInline
  public int read(FileDescriptor fd, long address, int length) throws IOException {
    return unhooked().read(fd, address, length);
  }

  @DontInline
  public long readv(FileDescriptor fd, long vector, int pieces) throws IOException {
    return unhooked().readv(fd, vector, pieces);
  }

  @DontInline
  public int write(FileDescriptor fd, long address, int length) throws IOException {
    return unhooked().write(fd, address, length);
  }

  @DontInline
  public long writev(FileDescriptor fd, long vector, int pieces) throws IOException {
    return unhooked().writev(fd, vector, pieces);
  }

  /**
   * Does {@code sendfile}. The sender is the file's channel on JDK 17, and its dispatcher later.
   */
  public long transferTo(
      Object sender,
      FileDescriptor file,
      long position,
      long length,
      FileDescriptor target,
      boolean append)
      throws IOException {
    if (sender instanceof FileDispatcher dispatcher) {
      return dispatcher.transferTo(file, position, length, target, append);
    }
    if (transferTo0 == null) {
      transferTo0 =
          privateNative(
              FileChannelImpl.class,
              "transferTo0",
              FileDescriptor.class,
              long.class,
              long.class,
              FileDescriptor.class);
    }
    return (Long) invoke(transferTo0, sender, file, position, length, target);
  }

  public int sendOob(FileDescriptor fd, byte value) throws IOException {
    return Net.sendOOB(fd, value);
  }

  public int available(FileDescriptor fd) throws IOException {
    return Net.available(fd);
  }

  @DontInline
  public int poll(FileDescriptor fd, int events, long millis) throws IOException {
    return Net.poll(fd, events, millis);
  }

  public void pollVirtual(int fd, int event, long nanos, BooleanSupplier stillOpen)
      throws IOException {
    Poller.poll(fd, event, nanos, stillOpen);
  }

  public void configureBlocking(FileDescriptor fd, boolean blocking) throws IOException {
    IOUtil.configureBlocking(fd, blocking);
  }

  public void setOption(
      FileDescriptor fd, ProtocolFamily family, SocketOption<?> option, Object value)
      throws IOException {
    Net.setSocketOption(fd, family, option, value);
  }

  public Object getOption(FileDescriptor fd, ProtocolFamily family, SocketOption<?> option)
      throws IOException {
    return Net.getSocketOption(fd, family, option);
  }

  public void shutdown(FileDescriptor fd, int direction) throws IOException {
    Net.shutdown(fd, direction);
  }

  public void close(FileDescriptor fd) throws IOException {
    unhooked().close(fd);
  }

  @DontInline
  public int select(Selector selector, @Nullable Consumer<SelectionKey> action, long timeoutMillis)
      throws IOException {
    return ((SelectorImpl) selector).doSelect(action, timeoutMillis);
  }

  // What the agent needs besides.

  public static ProtocolFamily anyFamily() {
    return Net.UNSPEC;
  }

  public static InetSocketAddress remoteAddress(FileDescriptor fd) throws IOException {
    return Net.remoteAddress(fd);
  }

  /** For an option that the JDK has no name for. */
  public static int intOption(FileDescriptor fd, int level, int option) throws IOException {
    if (getIntOption0 == null) {
      getIntOption0 =
          privateNative(
              Net.class,
              "getIntOption0",
              FileDescriptor.class,
              boolean.class,
              int.class,
              int.class);
    }
    return (Integer) invoke(getIntOption0, null, fd, false, level, option);
  }

  public static void setIntOption(FileDescriptor fd, int level, int option, int value)
      throws IOException {
    if (setIntOption0 == null) {
      setIntOption0 =
          privateNative(
              Net.class,
              "setIntOption0",
              FileDescriptor.class,
              boolean.class,
              int.class,
              int.class,
              int.class,
              boolean.class);
    }
    invoke(setIntOption0, null, fd, false, level, option, value, false);
  }

  public static FileDescriptor descriptorOf(SelectionKey key) {
    return ShuntDescriptors.of((SelChImpl) key.channel());
  }

  /** Adds the key to the selected set or runs the action. Returns 1 if it counts as updated. */
  public static int deliver(
      Selector selector, SelectionKey key, int pollBits, @Nullable Consumer<SelectionKey> action) {
    if (!key.isValid() && selector instanceof PollSelectorImpl) {
      // An earlier action has cancelled it. This selector looks, though the default one does not.
      return 0;
    }
    return ((SelectorImpl) selector).processReadyEvents(pollBits, (SelectionKeyImpl) key, action);
  }

  public static int readFile(FileDescriptor file, long position, long address, int length)
      throws IOException {
    NativeDispatcher dispatcher = new FileDispatcherImpl();
    return dispatcher.pread(file, address, length, position);
  }

  /** Connects to AF_UNSPEC, on which Linux resets a TCP connection at both ends. */
  public static void disconnect(FileDescriptor fd) throws IOException {
    invoke(
        privateNative(
            DatagramChannelImpl.class, "disconnect0", FileDescriptor.class, boolean.class),
        null,
        fd,
        false);
  }

  public static int duplicate(int fd) throws IOException {
    Method method = dup;
    if (method == null) {
      method = privateNative(InheritedChannel.class, "dup", int.class);
      dup = method;
    }
    return (Integer) invoke(method, null, fd);
  }

  /** As the JDK reports it. After the exception for a reset, it fails every later read too. */
  public static IOException failure(int errno) {
    return switch (errno) {
      case ECONNRESET -> new ConnectionResetException("Connection reset");
      case ECONNABORTED -> new SocketException("Software caused connection abort");
      case ETIMEDOUT -> new ConnectException("Connection timed out");
      default -> new IOException("Broken pipe");
    };
  }

  public static void makeUninterruptible(FileChannel file) {
    ((FileChannelImpl) file).setUninterruptible();
  }

  static boolean isHooked(NativeDispatcher dispatcher) {
    return dispatcher != unhooked;
  }

  private static NativeDispatcher unhooked() {
    NativeDispatcher known = unhooked;
    return known != null ? known : makeUnhooked();
  }

  private static synchronized NativeDispatcher makeUnhooked() {
    if (unhooked == null) {
      unhooked = new SocketDispatcher();
    }
    return unhooked;
  }

  static Method privateNative(Class<?> owner, String name, Class<?>... parameters)
      throws IOException {
    try {
      Method method = owner.getDeclaredMethod(name, parameters);
      makeAccessible(method);
      return method;
    } catch (NoSuchMethodException missing) {
      throw new IOException("Shunt: this JDK has no " + name, missing);
    }
  }

  /** Privileged, or a security manager would judge it by the application's frames. */
  @SuppressWarnings("removal")
  private static void makeAccessible(Method method) {
    if (System.getSecurityManager() == null) {
      method.setAccessible(true);
    } else {
      AccessController.doPrivileged((PrivilegedAction<Boolean>) method::trySetAccessible);
    }
  }

  static Object invoke(Method method, @Nullable Object receiver, Object... arguments)
      throws IOException {
    try {
      return method.invoke(receiver, arguments);
    } catch (InvocationTargetException thrown) {
      if (thrown.getCause() instanceof IOException error) {
        throw error;
      }
      throw new IOException(thrown.getCause());
    } catch (IllegalAccessException impossible) {
      throw new IOException(impossible);
    }
  }
}
