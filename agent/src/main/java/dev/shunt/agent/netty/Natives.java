package dev.shunt.agent.netty;

import dev.shunt.agent.rewrite.ConstantHandles;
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

/**
 * One copy's own native methods, so that each call and each errno is what it would be without the
 * agent. Rare calls go by name.
 */
final class Natives {
  /** Older releases use a socket as they do any descriptor. */
  private static final Map<String, String> OLDER_NAMES =
      Map.of("recvAddress", "readAddress", "sendAddress", "writeAddress");

  final NativeCalls calls;

  /** One of the copy's classes that its own loader has defined. */
  final Class<?> anchor;

  private final String unixChannelName;
  private final Map<String, Map<String, Method>> byClass = new HashMap<>();
  private final Map<String, Method> byName = new HashMap<>();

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
    calls = link();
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

  int epollControl(boolean add, int epoll, int fd, int flags) {
    return add ? calls.epollCtlAdd0(epoll, fd, flags) : calls.epollCtlMod0(epoll, fd, flags);
  }

  /** Leaves out a method that this copy lacks, since no hook can then lead to it. */
  private NativeCalls link() {
    try {
      Map<Method, MethodHandle> handles = new HashMap<>();
      for (Method wanted : NativeCalls.class.getMethods()) {
        Method found =
            byName.getOrDefault(wanted.getName(), byName.get(OLDER_NAMES.get(wanted.getName())));
        if (found != null) {
          handles.put(wanted, MethodHandles.lookup().unreflect(found));
        }
      }
      return ConstantHandles.implement(MethodHandles.lookup(), NativeCalls.class, handles);
    } catch (ReflectiveOperationException impossible) {
      throw unchecked(impossible);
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
