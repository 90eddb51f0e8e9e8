package dev.shunt.bench.work;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Round trips between two Netty NIO event loops, with Netty's default settings. */
final class NettyEcho implements Conversation {
  private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());

  @Override
  public void serve(Plan plan) throws Exception {
    try {
      Mirror echo = new Mirror();
      SocketAddress address =
          new ServerBootstrap()
              .group(loop)
              .channel(NioServerSocketChannel.class)
              .childHandler(echo)
              .bind(Rendezvous.ANY_PORT)
              .sync()
              .channel()
              .localAddress();
      Rendezvous.announce(plan, ((InetSocketAddress) address).getPort());
      echo.done.get();
    } finally {
      stop();
    }
  }

  @Override
  public Measurement measure(Plan plan) throws Exception {
    try {
      Client client = new Client(plan);
      new Bootstrap()
          .group(loop)
          .channel(NioSocketChannel.class)
          .handler(client)
          .connect(Rendezvous.serverAddress(plan))
          .sync();
      return client.result.get();
    } finally {
      stop();
    }
  }

  private void stop() throws InterruptedException {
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
