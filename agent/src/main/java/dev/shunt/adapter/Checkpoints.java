package dev.shunt.adapter;

import dev.shunt.core.shm.SharedMemoryLayer;
import dev.shunt.core.support.Log;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/**
 * Closes the agent's file before a JDK with CRaC saves the JVM, which an open one would prevent.
 */
final class Checkpoints implements InvocationHandler {
  private final SharedMemoryLayer layer;

  /** The JDK holds it weakly. */
  @SuppressWarnings({"UnusedVariable", "FieldCanBeLocal"})
  private @Nullable Object resource;

  Checkpoints(SharedMemoryLayer layer) {
    this.layer = layer;
  }

  /** Whoever registers first is told last, and so after the application has closed its sockets. */
  void register(Class<?> resourceType, Log log) {
    try {
      ClassLoader jdk = resourceType.getClassLoader();
      Class<?> context = Class.forName("jdk.crac.Context", false, jdk);
      Object made = Proxy.newProxyInstance(jdk, new Class<?>[] {resourceType}, this);
      resource = made;
      context.getMethod("register", resourceType).invoke(globalContext(context), made);
    } catch (ReflectiveOperationException changed) {
      log.log(Log.Level.DEBUG, "cannot hear of checkpoints: " + changed);
    }
  }

  /** Later JDKs have moved the method. */
  private static Object globalContext(Class<?> context) throws ReflectiveOperationException {
    try {
      return context.getMethod("getGlobalContext").invoke(null);
    } catch (NoSuchMethodException earlier) {
      Class<?> core = Class.forName("jdk.crac.Core", false, context.getClassLoader());
      return core.getMethod("getGlobalContext").invoke(null);
    }
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments)
      throws ReflectiveOperationException {
    if (method.getDeclaringClass() == Object.class) {
      return method.getName().equals("equals") ? proxy == arguments[0] : method.invoke(this);
    }
    if (method.getName().equals("beforeCheckpoint")) {
      layer.startAfresh();
    }
    return null;
  }
}
