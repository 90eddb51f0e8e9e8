package dev.shunt.it.program;

import dev.shunt.it.netty.NettyEcho;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import reactor.blockhound.BlockHound;
import reactor.blockhound.BlockingOperationError;

/** Runs Netty under BlockHound, and then blocks inside a selector's action, which it must catch. */
public final class Hounded {
  private Hounded() {}

  public static void main(String[] args) throws Exception {
    BlockHound.install();
    NettyEcho.main(new String[] {"best", "nio", "1000000"});

    try (SocketChannel channel = Talk.bothEnds(Wire.WARM_UP_ROUNDS);
        Selector selector = Selector.open()) {
      channel.configureBlocking(false).register(selector, SelectionKey.OP_WRITE);
      FutureTask<String> loop = new FutureTask<>(() -> sleepInAnAction(selector));
      new FastThreadLocalThread(loop).start();
      System.out.println(loop.get());
    }
  }

  private static String sleepInAnAction(Selector selector) throws Exception {
    try {
      selector.select(key -> LockSupport.parkNanos(1));
      return "not caught";
    } catch (BlockingOperationError caught) {
      return "caught";
    }
  }
}
