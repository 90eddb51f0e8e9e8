package dev.shunt.it.program;

import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Prints what a blocking write returns on a virtual thread; with a second argument, here first. */
public final class VirtualWriter {
  private VirtualWriter() {}

  public static void main(String[] args) throws Exception {
    SocketChannel channel = Talk.bothEnds(1);
    Callable<Integer> write = () -> channel.write(ByteBuffer.allocate(Integer.parseInt(args[0])));
    if (args.length > 1) {
      System.out.println(write.call());
    }
    FutureTask<Integer> virtual = new FutureTask<>(write);
    Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, virtual);
    System.out.println(virtual.get());
  }
}
