package dev.shunt.bench.work;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Round trips between two Netty event loops, on NIO or epoll, with Netty's default settings. */
final class NettyEcho implements Conversation {

  @Override
  public void serve(Plan plan) throws Exception {
    EventLoopGroup loop = newLoop(plan);
    try {
      Mirror echo = new Mirror();
      SocketAddress address =
          new ServerBootstrap()
              .group(loop)
              .channel(
                  isOnEpoll(plan) ? EpollServerSocketChannel.class : NioServerSocketChannel.class)
              .childHandler(echo)
              .bind(Rendezvous.ANY_PORT)
              .sync()
              .channel()
              .localAddress();
      Rendezvous.announce(plan, ((InetSocketAddress) address).getPort());
      echo.done.get();
    } finally {
      stop(loop);
    }
  }

  @Override
  public Measurement measure(Plan plan) throws Exception {
    EventLoopGroup loop = newLoop(plan);
    try {
      Client client = new Client(plan);
      new Bootstrap()
          .group(loop)
          .channel(isOnEpoll(plan) ? EpollSocketChannel.class : NioSocketChannel.class)
          .handler(client)
          .connect(Rendezvous.serverAddress(plan))
          .sync();
      return client.result.get();
    } finally {
      stop(loop);
    }
  }

  private static boolean isOnEpoll(Plan plan) {
    return plan.workload().endsWith("epoll");
  }

  private static EventLoopGroup newLoop(Plan plan) {
    return new MultiThreadIoEventLoopGroup(
        1, isOnEpoll(plan) ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
  }

  private static void stop(EventLoopGroup loop) throws InterruptedException {
    loop.shutdownGracefully(0, 5, TimeUnit.SECONDS).sync();
  }

  // A write with the void promise reports its failure to exceptionCaught.
  @SuppressWarnings("FutureReturnValueIgnored")
  private static void send(ChannelHandlerContext context, Object message) {
    context.writeAndFlush(message, context.voidPromise());
  }

  private static final class Mirror extends ChannelInboundHandlerAdapter {
    final CompletableFuture<Boolean> done = new CompletableFuture<>();

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      send(context, message);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      done.complete(true);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      done.completeExceptionally(cause);
    }
  }

  private static final class Client extends ChannelInboundHandlerAdapter {
    final CompletableFuture<Measurement> result = new CompletableFuture<>();
    private final int size;
    private final Payload sent;
    private final Payload expected;
    private final Meter meter;

    Client(Plan plan) throws IOException {
      size = plan.size();
      sent = new Payload(size);
      expected = new Payload(size);
      meter = new Meter(plan, 1);
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
      sendNext(context);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) throws IOException {
      ByteBuf reply = (ByteBuf) message;
      expected.check(reply.internalNioBuffer(reply.readerIndex(), reply.readableBytes()));
      reply.release();
      if (expected.position() < sent.position()) {
        return;
      }
      if (meter.lap()) {
        sendNext(context);
      } else {
        result.complete(meter.measurement());
      }
    }

    private void sendNext(ChannelHandlerContext context) {
      send(context, context.alloc().directBuffer(size).writeBytes(sent.next(size)));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      result.completeExceptionally(Caller.closedEarly());
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      result.completeExceptionally(cause);
    }
  }
}
