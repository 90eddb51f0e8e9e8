package sun.nio.ch;

import java.io.FileDescriptor;
import java.lang.reflect.Field;
import java.net.SocketImpl;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/** Knows where the JDK keeps a socket's descriptor, and gets it without passing a hook. */
final class ShuntDescriptors {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  /** A class of its own, so that only a JVM with such a channel loads the JDK's. */
  private static final class OfChannel {
    static final long DESCRIPTOR = UNSAFE.objectFieldOffset(SocketChannelImpl.class, "fd");
    static final long NUMBER = UNSAFE.objectFieldOffset(SocketChannelImpl.class, "fdVal");
  }

  private static final class OfSocket {
    static final long DESCRIPTOR = UNSAFE.objectFieldOffset(SocketImpl.class, "fd");
  }

  private ShuntDescriptors() {}

  static FileDescriptor of(SelChImpl channel) {
    return channel instanceof SocketChannelImpl
        ? (FileDescriptor) UNSAFE.getReference(channel, OfChannel.DESCRIPTOR)
        : channel.getFD();
  }

  static int numberOf(SelChImpl channel) {
    return channel instanceof SocketChannelImpl
        ? UNSAFE.getInt(channel, OfChannel.NUMBER)
        : channel.getFDVal();
  }

  /** Null for any other object, and for a socket that has none yet. */
  static @Nullable FileDescriptor heldBy(@Nullable Object owner) {
    if (owner instanceof SocketImpl) {
      return (FileDescriptor) UNSAFE.getReference(owner, OfSocket.DESCRIPTOR);
    }
    return owner instanceof SocketChannelImpl channel ? of(channel) : null;
  }

  /** Every reflective read in the JVM asks, and the name of a field is interned. */
  @SuppressWarnings({"ReferenceEquality", "StringEquality"})
  static boolean mayHoldOne(Field field) {
    return field.getName() == "fd" || field.getName() == "fdVal";
  }

  /** Whether the application is asking for a way to read that field of any socket. */
  static boolean isSoughtByApplication(@Nullable Class<?> owner, @Nullable String name) {
    if (owner == null
        || !("fd".equals(name) || "fdVal".equals(name))
        || !(SocketImpl.class.isAssignableFrom(owner)
            || SocketChannelImpl.class.isAssignableFrom(owner))) {
      return false;
    }
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      // A Field asks for its own reads, each of which is seen.
      if (frame.getClassName().equals(Field.class.getName())
          || frame.getClassName().startsWith(ShuntDescriptors.class.getName() + "$")) {
        return false;
      }
      if (!"java.base".equals(frame.getModuleName())) {
        break;
      }
    }
    return true;
  }
}
