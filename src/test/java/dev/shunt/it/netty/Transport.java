package dev.shunt.it.netty;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;

/** One event loop and its kind of channels, in terms that both Netty 4.1 and 4.2 have. */
@SuppressWarnings("deprecation")
record Transport(
    EventLoopGroup loop,
    Class<? extends ServerSocketChannel> listener,
    Class<? extends SocketChannel> channel) {
  /** Takes {@code nio}, {@code epoll}, or {@code best} for epoll if it is available. */
  static Transport named(String name) {
    DefaultThreadFactory threads = new DefaultThreadFactory("loop", true);
    return name.equals("epoll") || (name.equals("best") && Epoll.isAvailable())
        ? new Transport(
            new EpollEventLoopGroup(1, threads),
            EpollServerSocketChannel.class,
            EpollSocketChannel.class)
        : new Transport(
            new NioEventLoopGroup(1, threads),
            NioServerSocketChannel.class,
            NioSocketChannel.class);
  }

  SocketAddress listen(ChannelHandler handler) throws InterruptedException {
    return listen(InetAddress.getLoopbackAddress(), handler);
  }

  SocketAddress listen(InetAddress address, ChannelHandler handler) throws InterruptedException {
    return new ServerBootstrap()
        .group(loop)
        .channel(listener)
        .childHandler(handler)
        .bind(address, 0)
        .sync()
        .channel()
        .localAddress();
  }

  Bootstrap client(ChannelHandler handler) {
    return new Bootstrap().group(loop).channel(channel).handler(handler);
  }

  Channel connect(SocketAddress server, ChannelHandler handler) throws InterruptedException {
    return client(handler).connect(server).sync().channel();
  }

  static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }
}
