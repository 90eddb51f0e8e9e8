package dev.shunt.bench.work;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** An application whose server runs in a further JVM, and that must not see the carried Netty. */
public final class NestedServer extends Echo {
  @Override
  public void serve(Plan plan) throws IOException {
    if (ClassLoader.getSystemResource("io/netty/channel/Channel.class") != null) {
      throw new IOException("Netty is on the class path");
    }
    List<String> arguments =
        new ArrayList<>(List.of("-cp", System.getProperty("java.class.path"), End.class.getName()));
    arguments.addAll(List.of("server", Echo.class.getName()));
    arguments.addAll(plan.toArguments());
    ChildJvm.java(plan, arguments).start().onExit().join();
  }
}
