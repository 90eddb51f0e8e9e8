package sun.nio.ch;

import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.DontInline;
import org.jspecify.annotations.Nullable;

/**
 * What the rewritten JDK calls. Each method takes the receiver and the arguments of the one that it
 * stands for; {@code dev.shunt.agent.jdk.JdkHooks} says where.
 *
 * <p>The JIT must not inline the layers into the application, nor the JDK into the layers. Each
 * first use of a rare path would throw away and recompile one huge method, and where many JVMs
 * share few cores that can halve their speed.
 */
public final class ShuntBridge {
  /** Set once, when every class that was already loaded has been rewritten. */
  private static ShuntJdk hooks = new ShuntJdk();

  private ShuntBridge() {}

  public static void install(ShuntJdk agent) {
    hooks = agent;
  }

  static FileDescriptor socket(ProtocolFamily family, boolean stream) throws IOException {
    FileDescriptor fd = Net.socket(family, stream);
    return stream ? created(fd) : fd;
  }

  static FileDescriptor serverSocket(ProtocolFamily family, boolean stream) {
    FileDescriptor fd = Net.serverSocket(family, stream);
    return stream ? created(fd) : fd;
  }

  static FileDescriptor serverSocket(ProtocolFamily family) {
    return created(Net.serverSocket(family));
  }

  private static FileDescriptor created(FileDescriptor fd) {
    hooks.created(fd);
    return fd;
  }

  static void bind(ProtocolFamily family, FileDescriptor fd, InetAddress address, int port)
      throws IOException {
    hooks.bind(family, fd, address, port);
  }

  static void listen(FileDescriptor fd, int backlog) throws IOException {
    hooks.listen(fd, backlog);
  }

  static int connect(ProtocolFamily family, FileDescriptor fd, InetAddress address, int port)
      throws IOException {
    return hooks.connect(family, fd, address, port);
  }

  static boolean pollConnectNow(FileDescriptor fd) throws IOException {
    return hooks.pollConnectNow(fd);
  }

  static void checkConnect(int fd) throws IOException {
    hooks.checkConnect(fd);
  }

  static int accept(FileDescriptor fd, FileDescriptor accepted, InetSocketAddress[] peer)
      throws IOException {
    return hooks.accept(fd, accepted, peer);
  }

  static InetSocketAddress localAddress(FileDescriptor fd) throws IOException {
    return hooks.localAddress(fd);
  }

  static boolean isHooked(NativeDispatcher dispatcher) {
    return ShuntJdk.isHooked(dispatcher);
  }

  @DontInline
  static int read(FileDescriptor fd, long address, int length) throws IOException {
    return hooks.read(fd, address, length);
  }

  @DontInline
  static long readv(FileDescriptor fd, long vector, int pieces) throws IOException {
    return hooks.readv(fd, vector, pieces);
  }

  @DontInline
  static int write(FileDescriptor fd, long address, int length) throws IOException {
    return hooks.write(fd, address, length);
  }

  @DontInline
  static long writev(FileDescriptor fd, long vector, int pieces) throws IOException {
    return hooks.writev(fd, vector, pieces);
  }

  static void close(FileDescriptor fd) throws IOException {
    hooks.close(fd);
  }

  static void preClose(NativeDispatcher dispatcher, FileDescriptor fd) {
    // JDK 17.0.21 passes the call on to a file's dispatcher.
    if (dispatcher instanceof SocketDispatcher) {
      hooks.closing(fd);
    }
  }

  static long transferTo0(
      FileChannelImpl channel,
      FileDescriptor file,
      long position,
      long length,
      FileDescriptor target)
      throws IOException {
    return hooks.transferTo(channel, file, position, length, target, false);
  }

  static long transferTo(
      FileDispatcher dispatcher,
      FileDescriptor file,
      long position,
      long length,
      FileDescriptor target,
      boolean append)
      throws IOException {
    return hooks.transferTo(dispatcher, file, position, length, target, append);
  }

  static int sendOOB(FileDescriptor fd, byte value) throws IOException {
    return hooks.sendOob(fd, value);
  }

  static int available(FileDescriptor fd) throws IOException {
    return hooks.available(fd);
  }

  @DontInline
  static int poll(FileDescriptor fd, int events, long millis) throws IOException {
    return hooks.poll(fd, events, millis);
  }

  @DontInline
  static void poll(int fd, int event, long nanos, BooleanSupplier stillOpen) throws IOException {
    hooks.pollVirtual(fd, event, nanos, stillOpen);
  }

  static void startPoll(Port port, int fd, int events) {
    hooks.polling(fd, events);
    port.startPoll(fd, events);
  }

  static void configureBlocking(FileDescriptor fd, boolean blocking) throws IOException {
    if (Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread")) {
      // Its first wait may be a spin. JDK 21 deadlocks if an interrupter must load this meanwhile.
      Unsafe.getUnsafe().ensureClassInitialized(Poller.class);
    }
    hooks.configureBlocking(fd, blocking);
  }

  static boolean takeConfigureBlocking(SocketChannelImpl channel, boolean blocking)
      throws IOException {
    hooks.channelConfigured(ShuntDescriptors.of(channel), blocking);
    return ShuntChannels.configureBlocking(channel, blocking);
  }

  static void configureAsynchronous(FileDescriptor fd, boolean blocking) throws IOException {
    hooks.madeAsynchronous(fd);
    hooks.configureBlocking(fd, blocking);
  }

  static void setSocketOption(
      FileDescriptor fd, ProtocolFamily family, SocketOption<?> option, Object value)
      throws IOException {
    hooks.setOption(fd, family, option, value);
  }

  static Object getSocketOption(FileDescriptor fd, ProtocolFamily family, SocketOption<?> option)
      throws IOException {
    return hooks.getOption(fd, family, option);
  }

  static void shutdown(FileDescriptor fd, int direction) throws IOException {
    hooks.shutdown(fd, direction);
  }

  @DontInline
  static int doSelect(SelectorImpl selector, Consumer<SelectionKey> action, long timeoutMillis)
      throws IOException {
    return hooks.select(selector, action, timeoutMillis);
  }

  static boolean takeEvent(
      SelectorImpl selector, int pollBits, SelectionKeyImpl key, Consumer<SelectionKey> action) {
    return hooks.takeEvent(action, key, pollBits);
  }

  static boolean takeWakeup(Selector selector) {
    return hooks.takeWakeup(selector);
  }

  // The agent hears after the JDK has queued the change, so the poll that it asks for applies it.
  @DontInline
  static void setEventOps(SelectorImpl selector, SelectionKeyImpl key) {
    selector.setEventOps(key);
    hooks.keyChanged(key);
  }

  /** Public, as its caller lies in another package. */
  @SuppressWarnings("exports")
  public static void cancel(SelectorImpl selector, SelectionKeyImpl key) {
    selector.cancel(key);
    hooks.keyChanged(key);
  }

  static void kill(SocketChannelImpl channel) {
    ShuntChannels.awaitCalls(channel);
  }

  static FileDescriptor getFD(SelChImpl channel) {
    return ShuntDescriptors.of(channel);
  }

  static int getFDVal(SelChImpl channel) {
    return ShuntDescriptors.numberOf(channel);
  }

  static int getFDVal(SelectionKeyImpl key) {
    return ShuntDescriptors.numberOf((SelChImpl) key.channel());
  }

  public static void handingOut(Object owner) {
    FileDescriptor fd = ShuntDescriptors.heldBy(owner);
    if (fd != null) {
      hooks.exposing(fd);
    }
  }

  public static void reading(Field field, Object owner) {
    if (ShuntDescriptors.mayHoldOne(field)) {
      handingOut(owner);
    }
  }

  public static void seeking(Object seeker, @Nullable Field field) {
    if (field != null) {
      seeking(seeker, field.getDeclaringClass(), field.getName());
    }
  }

  public static void seeking(Object seeker, Class<?> owner, String name) {
    if (ShuntDescriptors.isSoughtByApplication(owner, name)) {
      hooks.exposingAll();
    }
  }

  /** What the agent does beneath a socket call is none of the application's blocking. */
  public static void reportBlockingCall(Consumer<Object> blockHound, Object call) {
    if (!ShuntCallers.isAgent(hooks.getClass().getClassLoader())) {
      blockHound.accept(call);
    }
  }

  static void implCloseSelector(Selector selector) {
    hooks.closing(selector);
  }
}
