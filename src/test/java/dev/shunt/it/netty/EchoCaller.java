package dev.shunt.it.netty;

import dev.shunt.it.netty.NettyEcho.Asker;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import java.net.InetSocketAddress;

/** Calls an echo server's port from epoll, and prints what it sees of the connection. */
public final class EchoCaller {
  private EchoCaller() {}

  public static void main(String[] args) throws Exception {
    Asker asker = new Asker(50_000);
    Channel channel =
        Transport.named("epoll").connect(Transport.loopback(Integer.parseInt(args[0])), asker);
    System.out.println("echoed " + asker.done.get());
    System.out.println(
        ((InetSocketAddress) channel.localAddress()).getAddress() + " " + channel.remoteAddress());
    System.out.println(channel.config().getOption(ChannelOption.TCP_NODELAY));
  }
}
