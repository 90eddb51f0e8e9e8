package dev.shunt.it.netty;

import dev.shunt.it.netty.NettyEcho.Asker;
import dev.shunt.it.netty.NettyEcho.Echo;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.channel.uring.IoUringIoHandler;
import io.netty.channel.uring.IoUringServerSocketChannel;
import io.netty.channel.uring.IoUringSocketChannel;
import java.net.SocketAddress;
import java.util.concurrent.TimeUnit;

/** Programs whose point is what the agent, or {@code shunt explain}, says of them. */
public final class OtherUses {
  private OtherUses() {}

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "unix" -> echoOverUnixSocket();
      case "io_uring" -> IoUringEcho.run();
      default -> neverRead();
    }
  }

  private static void echoOverUnixSocket() throws Exception {
    DomainSocketAddress address = new DomainSocketAddress("echo.sock");
    EventLoopGroup loop = Transport.named("epoll").loop();
    new ServerBootstrap()
        .group(loop)
        .channel(EpollServerDomainSocketChannel.class)
        .childHandler(new Echo())
        .bind(address)
        .sync();
    Asker asker = new Asker(100_000);
    new Bootstrap()
        .group(loop)
        .channel(EpollDomainSocketChannel.class)
        .handler(asker)
        .connect(address)
        .sync();
    System.out.println("echoed " + asker.done.get());
  }

  /** The client has stopped reading, so the server's greeting stays unread. */
  private static void neverRead() throws Exception {
    SocketAddress server =
        Transport.named("epoll")
            .listen(
                new ChannelInboundHandlerAdapter() {
                  @Override
                  public void channelActive(ChannelHandlerContext context) {
                    NettyEcho.send(context, Unpooled.wrappedBuffer(new byte[100]));
                  }
                });
    Transport.named("epoll")
        .client(new Echo())
        .option(ChannelOption.AUTO_READ, false)
        .connect(server)
        .sync()
        .channel()
        .closeFuture()
        .sync();
  }

  /** Apart, as only Netty 4.2 has these classes. */
  private static final class IoUringEcho {
    static void run() throws Exception {
      EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, IoUringIoHandler.newFactory());
      Transport uring =
          new Transport(loop, IoUringServerSocketChannel.class, IoUringSocketChannel.class);
      Asker asker = new Asker(100_000);
      uring.connect(uring.listen(new Echo()), asker);
      System.out.println("echoed " + asker.done.get());
      loop.shutdownGracefully(0, 5, TimeUnit.SECONDS).sync();
    }
  }
}
