package dev.shunt.it.program;

import java.io.FileDescriptor;
import java.lang.reflect.Method;
import java.nio.channels.SocketChannel;

/** Prints TCP_NODELAY as the application and the kernel see it. Needs {@link Takeover#OPENS}. */
public final class KernelNoDelay {
  private static final int IPPROTO_TCP = 6;
  private static final int TCP_NODELAY = 1;

  private KernelNoDelay() {}

  public static void main(String[] args) throws Exception {
    SocketChannel channel = Talk.bothEnds(Wire.WARM_UP_ROUNDS);
    print(channel);
    channel.socket().setTcpNoDelay(false);
    print(channel);
  }

  private static void print(SocketChannel channel) throws Exception {
    Object descriptor = Unseen.descriptorOf(channel.socket());
    Method getOption =
        Class.forName("sun.nio.ch.Net")
            .getDeclaredMethod(
                "getIntOption0", FileDescriptor.class, boolean.class, int.class, int.class);
    getOption.setAccessible(true);
    Object kernel = getOption.invoke(null, descriptor, false, IPPROTO_TCP, TCP_NODELAY);
    System.out.println("application=" + channel.socket().getTcpNoDelay() + " kernel=" + kernel);
  }
}
