package dev.shunt.junit;

import dev.shunt.agent.launch.Launcher;
import dev.shunt.dummy.DummyMain;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.jspecify.annotations.Nullable;

/**
 * Rules that are armed in the agent. That has a class loader of its own, so it is called by name.
 */
final class Injection {
  private static @Nullable Object agent;

  private final Object inAgent;

  private Injection(Object inAgent) {
    this.inAgent = inAgent;
  }

  /** Loads the agent unless one is there, and has it look at every call from now on. */
  static synchronized Object prepare() {
    if (agent == null) {
      if (Launcher.agent() == null) {
        DummyMain.agentmain("print=false", ByteBuddyAgent.install());
      }
      Object loaded = Launcher.agent();
      if (loaded == null) {
        throw new IllegalStateException("Shunt's agent did not start: standard error says why");
      }
      arm(loaded, "off", 0, null).lift();
      agent = loaded;
    }
    return agent;
  }

  /**
   * @param traceDir where to record this JVM's calls until the rules are lifted, if anywhere
   */
  static Injection arm(String rules, long seed, @Nullable Path traceDir) {
    return arm(prepare(), rules, seed, traceDir);
  }

  /**
   * Follows this JVM's requests from now on. It forgets those sent so far, and keeps later ones if
   * asked.
   */
  static void followRequests(boolean keep) {
    call(prepare(), "followRequests", keep);
  }

  static List<String> sent(String servers, String beginning) {
    return texts(call(prepare(), "sent", servers, beginning));
  }

  /** A sentence for each rule that has not fired. */
  List<String> complaints() {
    return texts(call(inAgent, "complaints"));
  }

  /** Resets the connections that were made or used since the rules were armed. */
  void abortConnections() {
    call(inAgent, "abortConnections");
  }

  /** Gives another thread a moment to close the socket that the rules have broken. */
  void awaitClose() {
    call(inAgent, "awaitClose");
  }

  void lift() {
    call(inAgent, "lift");
  }

  private static Injection arm(Object agent, String rules, long seed, @Nullable Path traceDir) {
    return new Injection(
        call(agent, "inject", rules, seed, traceDir == null ? null : traceDir.toString()));
  }

  private static List<String> texts(Object list) {
    return ((List<?>) list).stream().map(String::valueOf).toList();
  }

  private static Object call(Object target, String name, @Nullable Object... arguments) {
    try {
      for (Method method : target.getClass().getMethods()) {
        if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
          return method.invoke(target, arguments);
        }
      }
      throw new NoSuchMethodError(target.getClass().getName() + "." + name);
    } catch (InvocationTargetException thrown) {
      throw thrown.getCause() instanceof RuntimeException unchecked
          ? unchecked
          : new IllegalStateException("Shunt cannot inject faults", thrown.getCause());
    } catch (IllegalAccessException impossible) {
      throw new LinkageError(impossible.getMessage(), impossible);
    }
  }
}
