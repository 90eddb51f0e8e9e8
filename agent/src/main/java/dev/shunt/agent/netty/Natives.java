package dev.shunt.agent.netty;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One copy's own native methods, so that each call and each errno is what it would be without the
 * agent. Frequent calls go through method handles, which allocate nothing.
 */
final class Natives {
  /** One of the copy's classes that its own loader has defined. */
  final Class<?> anchor;

  private final String unixChannelName;
  private final Map<String, Map<String, Method>> byClass = new HashMap<>();
  private final Map<String, Method> byName = new HashMap<>();
  private final Handle recv = new Handle("recvAddress", "readAddress");
  private final Handle read = new Handle("readAddress");
  private final Handle send = new Handle("sendAddress", "writeAddress");
  private final Handle write = new Handle("writeAddress");
  private final Handle writev = new Handle("writevAddresses");
  private final Handle epollAdd = new Handle("epollCtlAdd0");
  private final Handle epollModify = new Handle("epollCtlMod0");
  private final Handle epollWait = new Handle("epollWait");
  private final Handle epollWaitPrecisely = new Handle("epollWait0");
  private final Handle eventFdWrite = new Handle("eventFdWrite");

  /** Made at first use, as each shape of call takes the JDK milliseconds to link. */
  private final class Handle {
    private final String[] alternatives;
    private @Nullable MethodHandle linked;

    Handle(String... alternatives) {
      this.alternatives = alternatives;
    }

    MethodHandle get() throws IllegalAccessException {
      MethodHandle known = linked;
      return known != null ? known : link();
    }

    private MethodHandle link() throws IllegalAccessException {
      String name = alternatives[byName.containsKey(alternatives[0]) ? 0 : 1];
      MethodHandle made = MethodHandles.lookup().unreflect(method(name));
      linked = made;
      return made;
    }
  }

  /** It loads the copy's classes, and initialises none. */
  Natives(ClassLoader loader, String root, Instrumentation instrumentation) {
    List<String> names = new ArrayList<>(NettyHooks.CLASSES);
    names.add("unix/ErrorsStaticallyReferencedJniMethods");
    unixChannelName = (root + "unix/UnixChannel").replace('/', '.');
    Class<?> own = null;
    for (String name : names) {
      try {
        Class<?> type = Class.forName((root + name).replace('/', '.'), false, loader);
        own = type.getClassLoader() == loader ? type : own;
        byClass.put(name, nativesOf(type, instrumentation));
        byName.putAll(declaredIn(name));
      } catch (ClassNotFoundException | LinkageError absent) {
        // Then nothing calls its methods, and the copy does not match.
      }
    }
    anchor = Objects.requireNonNull(own);
  }

  Map<String, Method> declaredIn(String className) {
    return byClass.getOrDefault(className, Map.of());
  }

  /** Its result is null where the method's is. */
  Object call(String name, Object... arguments) throws IOException {
    try {
      return method(name).invoke(null, arguments);
    } catch (InvocationTargetException thrown) {
      if (thrown.getCause() instanceof IOException error) {
        throw error;
      }
      throw unchecked(Objects.requireNonNullElse(thrown.getCause(), thrown));
    } catch (IllegalAccessException impossible) {
      throw unchecked(impossible);
    }
  }

  /** For a method that reports every failure by its result. */
  int callForInt(String name, Object... arguments) {
    try {
      return (Integer) call(name, arguments);
    } catch (IOException impossible) {
      throw unchecked(impossible);
    }
  }

  /** The number of an epoll channel's descriptor. */
  int descriptorOf(Object channel) {
    try {
      Class<?> unixChannel = Class.forName(unixChannelName, false, anchor.getClassLoader());
      Method getter = unixChannel.getMethod("fd");
      return (Integer) getter.getReturnType().getMethod("intValue").invoke(getter.invoke(channel));
    } catch (ReflectiveOperationException impossible) {
      throw unchecked(impossible);
    }
  }

  int read(int fd, long address, int length, boolean isSocket) {
    return transfer(isSocket ? recv : read, fd, address, length);
  }

  int write(int fd, long address, int length, boolean isSocket) {
    return transfer(isSocket ? send : write, fd, address, length);
  }

  long writev(int fd, long vector, int pieces) {
    try {
      return (long) writev.get().invokeExact(fd, vector, pieces);
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  int epollControl(boolean add, int epoll, int fd, int flags) {
    try {
      return (int) (add ? epollAdd : epollModify).get().invokeExact(epoll, fd, flags);
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  int epollDelete(int epoll, int fd) {
    return callForInt("epollCtlDel0", epoll, fd);
  }

  int epollWait(int epoll, long events, int capacity, int millis) {
    try {
      return (int) epollWait.get().invokeExact(epoll, events, capacity, millis);
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  /**
   * The result's high half is the count or the errno, and its low half says if the timer was set.
   */
  long epollWait(
      int epoll, long events, int capacity, int timer, int seconds, int nanos, long threshold) {
    try {
      return (long)
          epollWaitPrecisely
              .get()
              .invokeExact(epoll, events, capacity, timer, seconds, nanos, threshold);
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  void eventFdWrite(int fd, long value) {
    try {
      eventFdWrite.get().invokeExact(fd, value);
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  private static int transfer(Handle handle, int fd, long address, int length) {
    try {
      return (int) handle.get().invokeExact(fd, address, 0, length);
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  private Method method(String name) {
    return Objects.requireNonNull(byName.get(name), name);
  }

  private static Map<String, Method> nativesOf(Class<?> type, Instrumentation instrumentation) {
    Map<String, Set<Module>> opens =
        Map.of(type.getPackageName(), Set.of(Natives.class.getModule()));
    instrumentation.redefineModule(type.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
    Map<String, Method> natives = new HashMap<>();
    for (Method method : type.getDeclaredMethods()) {
      if (Modifier.isNative(method.getModifiers())) {
        method.setAccessible(true);
        natives.put(method.getName(), method);
      }
    }
    return natives;
  }

  private static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException unchecked
        ? unchecked
        : new IllegalStateException(thrown);
  }
}
