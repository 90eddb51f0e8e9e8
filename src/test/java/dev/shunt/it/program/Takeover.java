package dev.shunt.it.program;

import dev.shunt.it.scenario.Payload;
import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.Socket;
import java.net.SocketImpl;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;

/**
 * A client that turns to its socket's descriptor in mid-stream, while an answer waits: {@code PORT
 * WAY}. With port 0 it is the server, which echoes.
 */
public final class Takeover {
  public static final String[] OPENS =
      List.of("sun.nio.ch", "java.net", "java.io", "jdk.internal.misc").stream()
          .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
          .toArray(String[]::new);

  /** How it gets the descriptor. Those that begin with SOCKET do not use a channel. */
  public enum Way {
    GET_FD,
    GET_FD_VAL,
    SELECTION_KEY,
    FIELD,
    NUMBER_FIELD,
    GETTER_HANDLE,
    VAR_HANDLE,
    UNREFLECTED_HANDLE,
    UNSAFE,
    INTERNAL_UNSAFE,
    SOCKET_METHOD,
    SOCKET_FIELD,
    UNSEEN_READ,
    UNSEEN_WRITE
  }

  private Takeover() {}

  public static void main(String[] args) throws Throwable {
    int port = Integer.parseInt(args[0]);
    try {
      if (port == 0) {
        Socket socket = Wire.listen().accept().socket();
        socket.getInputStream().transferTo(socket.getOutputStream());
      } else {
        call(port, Way.valueOf(args[1]));
      }
      System.out.println("all echoed");
    } catch (IOException failure) {
      System.out.println(failure.getMessage());
    }
  }

  private static void call(int port, Way way) throws Throwable {
    Socket socket =
        way.name().startsWith("SOCKET")
            ? new Socket(Wire.loopback(port).getAddress(), port)
            : SocketChannel.open(Wire.loopback(port)).socket();
    InputStream in = socket.getInputStream();
    OutputStream out = socket.getOutputStream();
    for (int round = 0; round < Wire.WARM_UP_ROUNDS; round++) {
      echo(out, in);
    }
    if (way == Way.UNSEEN_WRITE) {
      new FileOutputStream(Unseen.descriptorOf(socket)).write(0);
      while (true) {
        out.write(0);
        in.read();
      }
    }
    out.write(Payload.bytes(Wire.MESSAGE));
    while (in.available() < Wire.MESSAGE) {
      Thread.onSpinWait();
    }
    FileDescriptor descriptor = take(way, socket);
    // Its readNBytes would seek.
    InputStream nativeIn = new BufferedInputStream(new FileInputStream(descriptor));
    Payload.check(nativeIn.readNBytes(Wire.MESSAGE), Wire.MESSAGE);
    for (int round = 0; round < 200 && way != Way.UNSEEN_READ; round++) {
      echo(round % 2 == 0 ? out : new FileOutputStream(descriptor), round % 3 == 0 ? nativeIn : in);
    }
  }

  private static void echo(OutputStream out, InputStream in) throws IOException {
    out.write(Payload.bytes(Wire.MESSAGE));
    Payload.check(in.readNBytes(Wire.MESSAGE), Wire.MESSAGE);
  }

  private static FileDescriptor take(Way way, Socket socket) throws Throwable {
    SocketChannel channel = socket.getChannel();
    Class<?> type = Class.forName("sun.nio.ch.SocketChannelImpl");
    MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
    Object taken =
        switch (way) {
          case GET_FD -> open(type.getMethod("getFD")).invoke(channel);
          case GET_FD_VAL -> open(type.getMethod("getFDVal")).invoke(channel);
          case SELECTION_KEY -> numberInKey(channel);
          case FIELD -> field(type, "fd").get(channel);
          case NUMBER_FIELD -> field(type, "fdVal").getInt(channel);
          case GETTER_HANDLE -> lookup.findGetter(type, "fd", FileDescriptor.class).invoke(channel);
          case VAR_HANDLE -> lookup.findVarHandle(type, "fdVal", int.class).get(channel);
          case UNREFLECTED_HANDLE -> lookup.unreflectGetter(field(type, "fd")).invoke(channel);
          case UNSAFE -> throughUnsafe("sun.misc", channel, field(type, "fdVal"));
          case INTERNAL_UNSAFE -> throughUnsafe("jdk.internal.misc", channel, type, "fdVal");
          case SOCKET_METHOD ->
              open(SocketImpl.class.getDeclaredMethod("getFileDescriptor")).invoke(implOf(socket));
          case SOCKET_FIELD -> {
            Object outer = implOf(socket);
            Object inner = field(outer.getClass().getSuperclass(), "delegate").get(outer);
            yield field(SocketImpl.class, "fd").get(inner);
          }
          case UNSEEN_READ, UNSEEN_WRITE -> Unseen.descriptorOf(socket);
        };
    return taken instanceof Integer number ? Unseen.numbered(number) : (FileDescriptor) taken;
  }

  private static Object numberInKey(SocketChannel channel) throws Exception {
    try (Selector selector = Selector.open()) {
      SelectionKey key = channel.configureBlocking(false).register(selector, 0);
      return open(key.getClass().getDeclaredMethod("getFDVal")).invoke(key);
    } finally {
      channel.configureBlocking(true);
    }
  }

  private static Object throughUnsafe(String place, Object owner, Object... field)
      throws Exception {
    Class<?> type = Class.forName(place + ".Unsafe");
    Object unsafe = field(type, "theUnsafe").get(null);
    Method offsetOf =
        field.length == 1
            ? type.getMethod("objectFieldOffset", Field.class)
            : type.getMethod("objectFieldOffset", Class.class, String.class);
    return type.getMethod("getInt", Object.class, long.class)
        .invoke(unsafe, owner, offsetOf.invoke(unsafe, field));
  }

  private static Object implOf(Socket socket) throws ReflectiveOperationException {
    return field(Socket.class, "impl").get(socket);
  }

  private static Field field(Class<?> type, String name) throws NoSuchFieldException {
    return open(type.getDeclaredField(name));
  }

  private static <T extends AccessibleObject> T open(T member) {
    member.setAccessible(true);
    return member;
  }
}
