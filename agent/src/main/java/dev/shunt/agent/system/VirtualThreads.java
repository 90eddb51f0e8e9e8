package dev.shunt.agent.system;

import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Lists virtual threads from the tree of containers in which the JDK keeps them. */
public final class VirtualThreads {
  private VirtualThreads() {}

  /** None on a JDK that has none, or that keeps them otherwise. */
  public static List<Thread> list(int limit) {
    List<Thread> found = new ArrayList<>();
    try {
      Class<?> container = Class.forName("jdk.internal.vm.ThreadContainer");
      Method isVirtual = Thread.class.getMethod("isVirtual");
      Deque<Object> left = new ArrayDeque<>();
      left.add(Class.forName("jdk.internal.vm.ThreadContainers").getMethod("root").invoke(null));
      while (!left.isEmpty()) {
        Object next = left.remove();
        left.addAll(((Stream<?>) container.getMethod("children").invoke(next)).toList());
        Iterator<?> threads = ((Stream<?>) container.getMethod("threads").invoke(next)).iterator();
        while (threads.hasNext() && found.size() < limit) {
          Thread thread = (Thread) threads.next();
          if ((Boolean) isVirtual.invoke(thread)) {
            found.add(thread);
          }
        }
      }
    } catch (ReflectiveOperationException none) {
      // Those found so far stand.
    }
    return found;
  }
}
