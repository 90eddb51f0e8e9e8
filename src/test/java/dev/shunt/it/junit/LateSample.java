package dev.shunt.it.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.shunt.it.program.Wire;
import dev.shunt.junit.Fault;
import dev.shunt.junit.Faults;
import dev.shunt.junit.WithFaults;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Run by {@link ExtensionIT}. Its event loop and its connection are older than the agent. */
@SuppressWarnings("deprecation") // Netty 4.1 has no other event loops.
class LateSample {
  private static final LineServer SERVER = new LineServer();
  private static final BlockingQueue<String> READS = new LinkedBlockingQueue<>();
  private static Channel channel;

  @BeforeAll
  static void connect() throws InterruptedException {
    boolean epoll = Boolean.getBoolean("epoll");
    DefaultThreadFactory threads = new DefaultThreadFactory("loop", true);
    EventLoopGroup loop =
        epoll ? new EpollEventLoopGroup(1, threads) : new NioEventLoopGroup(1, threads);
    channel =
        new Bootstrap()
            .group(loop)
            .channel(epoll ? EpollSocketChannel.class : NioSocketChannel.class)
            .handler(
                new SimpleChannelInboundHandler<ByteBuf>() {
                  @Override
                  protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
                    READS.add(bytes.toString(UTF_8));
                  }
                })
            .connect(Wire.loopback(SERVER.port()))
            .sync()
            .channel();
    send();
    READS.take();
  }

  @Test
  @WithFaults
  void meetsFaults(Faults faults) throws InterruptedException {
    try (Fault cut = faults.inject("short-read:rate=1:max=1")) {
      send();
      assertEquals("a", READS.take());
      assertEquals("\n", READS.take());
    }
    try (Fault empty = faults.inject("empty-read:rate=1")) {
      send();
      assertEquals("a\n", READS.take());
    }
    faults.down("server:" + SERVER.port());
    channel.closeFuture().sync();
  }

  private static void send() throws InterruptedException {
    channel.writeAndFlush(Unpooled.copiedBuffer("a\n", UTF_8)).sync();
  }
}
