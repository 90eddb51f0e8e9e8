package dev.shunt.it.netty;

import dev.shunt.it.netty.NettyEcho.Asker;
import dev.shunt.it.netty.NettyEcho.Echo;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.io.File;
import java.lang.ref.WeakReference;
import java.net.SocketAddress;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** One copy of Netty serves, and another in a loader of its own calls it and is then dropped. */
public final class TwoCopies {
  private TwoCopies() {}

  /** Takes the folder of the other copy's jars. */
  public static void main(String[] args) throws Exception {
    SocketAddress server = Transport.named("epoll").listen(new Echo());
    FutureTask<WeakReference<ClassLoader>> visit = new FutureTask<>(() -> visit(args[0], server));
    // Netty leaves thread-local values in each thread that has used it.
    new Thread(visit).start();
    for (int tries = 0; tries < 100 && !visit.get().refersTo(null); tries++) {
      System.gc();
      Thread.sleep(50);
    }
    System.out.println(visit.get().refersTo(null) ? "collected" : "kept alive");
  }

  private static WeakReference<ClassLoader> visit(String folder, SocketAddress server)
      throws Exception {
    List<URL> path =
        new ArrayList<>(
            List.of(TwoCopies.class.getProtectionDomain().getCodeSource().getLocation()));
    for (File jar : new File(folder).listFiles()) {
      path.add(jar.toURI().toURL());
    }
    try (URLClassLoader loader =
        new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      loader
          .loadClass(Visitor.class.getName())
          .getMethod("call", SocketAddress.class)
          .invoke(null, server);
      return new WeakReference<>(loader);
    }
  }

  /** Runs in the other loader. */
  public static final class Visitor {
    private Visitor() {}

    public static void call(SocketAddress server) throws Exception {
      Transport transport = Transport.named("epoll");
      Asker asker = new Asker(100_000);
      transport.connect(server, asker);
      System.out.println("echoed " + asker.done.get());
      transport.loop().shutdownGracefully(0, 5, TimeUnit.SECONDS).sync();
      GlobalEventExecutor.INSTANCE.execute(() -> {});
      GlobalEventExecutor.INSTANCE.awaitInactivity(30, TimeUnit.SECONDS);
    }
  }
}
