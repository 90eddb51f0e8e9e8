package dev.shunt.agent.jdk;

import dev.shunt.agent.rewrite.Bridge;
import dev.shunt.agent.rewrite.ClassFile;
import dev.shunt.agent.rewrite.ClassFile.Member;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks that the JDK has every internal member that the agent itself uses. The JVM would find out
 * only at the first use, and then fail the application's call.
 */
public final class Linkage {
  private static final String LOCK = "Ljava/util/concurrent/locks/ReentrantLock;";

  /** The classes besides the bridge that use internals. */
  private static final List<String> OTHER_USERS =
      List.of(
          "dev/shunt/agent/system/UnsafeMemory",
          "dev/shunt/agent/system/UnsafeMemory$BufferRegion",
          "dev/shunt/agent/system/DescriptorNumbers",
          "dev/shunt/agent/JvmHost",
          "dev/shunt/agent/jdk/JdkRewriter");

  /** Only some JDKs have these, and only a hook that has matched them leads there. */
  private static final Set<String> ALTERNATIVES =
      Set.of(
          "sun/nio/ch/Net.serverSocket",
          "sun/nio/ch/Poller.poll",
          "sun/nio/ch/FileDispatcher.transferTo");

  /** Fields that are reached by name. */
  private static final List<Member> FIELDS =
      List.of(
          new Member("sun/nio/ch/SocketChannelImpl", "readLock", LOCK),
          new Member("sun/nio/ch/SocketChannelImpl", "writeLock", LOCK),
          new Member("sun/nio/ch/SocketChannelImpl", "fd", "Ljava/io/FileDescriptor;"),
          new Member("sun/nio/ch/SocketChannelImpl", "fdVal", "I"),
          new Member("java/nio/channels/spi/AbstractSelectableChannel", "nonBlocking", "Z"),
          new Member("java/io/FileDescriptor", "fd", "I"),
          new Member("java/nio/Buffer", "address", "J"));

  private final Map<String, Set<String>> membersByClass = new HashMap<>();

  /** Names a member that is missing, or returns null. It loads classes, and initialises none. */
  public @Nullable String findMissingMember() throws IOException {
    List<Member> used = new ArrayList<>(FIELDS);
    List<String> users = new ArrayList<>(Bridge.CLASSES);
    users.addAll(OTHER_USERS);
    for (String user : users) {
      for (Member member : new ClassFile(Bridge.read(user)).references()) {
        if (isInternal(member.owner())) {
          used.add(member);
        }
      }
    }
    for (Member member : used) {
      String name = member.owner() + "." + member.name();
      if (!ALTERNATIVES.contains(name)
          && !membersOf(member.owner()).contains(member.name() + member.descriptor())) {
        return name;
      }
    }
    return null;
  }

  private static boolean isInternal(String name) {
    return (name.startsWith("sun/") || name.startsWith("jdk/internal/"))
        && !Bridge.CLASSES.contains(name);
  }

  /** Each as its name and descriptor, the inherited ones too. */
  private Set<String> membersOf(String name) {
    Set<String> members = membersByClass.get(name);
    if (members == null) {
      members = new HashSet<>();
      Class<?> type = Class.forName(Object.class.getModule(), name.replace('/', '.'));
      for (; type != null; type = type.getSuperclass()) {
        addDeclared(type, members);
      }
      membersByClass.put(name, members);
    }
    return members;
  }

  private static void addDeclared(Class<?> type, Set<String> members) {
    for (Field field : type.getDeclaredFields()) {
      members.add(field.getName() + field.getType().descriptorString());
    }
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      members.add("<init>" + descriptor(void.class, constructor.getParameterTypes()));
    }
    for (Method method : type.getDeclaredMethods()) {
      members.add(
          method.getName() + descriptor(method.getReturnType(), method.getParameterTypes()));
    }
  }

  private static String descriptor(Class<?> result, Class<?>[] parameters) {
    return MethodType.methodType(result, parameters).descriptorString();
  }
}
