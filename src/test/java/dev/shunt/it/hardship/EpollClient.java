package dev.shunt.it.hardship;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.DefaultFileRegion;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** Netty's epoll transport, in terms that both 4.1 and 4.2 have. */
@SuppressWarnings("deprecation")
final class EpollClient extends Client {
  private static final EventLoopGroup LOOP =
      new EpollEventLoopGroup(1, new DefaultThreadFactory("loop", true));

  private EpollSocketChannel channel;

  private final class Reader extends SimpleChannelInboundHandler<ByteBuf> {
    private boolean gotBytes;

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
      gotBytes = true;
      inbox.add(bytes.nioBuffer());
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
      if (!gotBytes) {
        wokeForNothing();
      }
      gotBytes = false;
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      if (event instanceof ChannelInputShutdownEvent) {
        inbox.end("the end");
      }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      inbox.end("the end");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
      inbox.end(Inbox.describe(failure));
    }
  }

  @Override
  void connect(InetSocketAddress address) throws Exception {
    channel =
        (EpollSocketChannel)
            new Bootstrap()
                .group(LOOP)
                .channel(EpollSocketChannel.class)
                .option(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .handler(new Reader())
                .connect(address)
                .sync()
                .channel();
  }

  @Override
  void write(byte[] bytes) throws Exception {
    channel.writeAndFlush(Unpooled.wrappedBuffer(bytes)).get();
  }

  @Override
  void send(Path file) throws Exception {
    channel.writeAndFlush(new DefaultFileRegion(file.toFile(), 0, Files.size(file))).get();
  }

  @Override
  void shutdownOutput() throws Exception {
    channel.shutdownOutput().get();
  }

  @Override
  void close() throws Exception {
    channel.close().get();
  }
}
