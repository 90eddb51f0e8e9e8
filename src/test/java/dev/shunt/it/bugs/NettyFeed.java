package dev.shunt.it.bugs;

import dev.shunt.it.program.Wire;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/** Netty sends messages at uneven intervals, each a composite of a header and a body. */
public final class NettyFeed {
  private static final int MESSAGES = 80;
  private static final int HEADER = 16;
  private static final int MESSAGE = 1024;
  private static final int MAX_GAP_MILLIS = 20;

  private NettyFeed() {}

  @SuppressWarnings({"deprecation", "FutureReturnValueIgnored"}) // The API of Netty 4.0.
  public static void main(String[] args) throws Exception {
    Random random = new Random(1);
    byte[] feed = new byte[MESSAGES * MESSAGE];
    random.nextBytes(feed);
    CompletableFuture<byte[]> received = new CompletableFuture<>();
    int port =
        BlockingPeer.serve(
            client -> received.complete(client.getInputStream().readNBytes(feed.length)));
    Channel channel =
        new Bootstrap()
            .group(new NioEventLoopGroup(1))
            .channel(NioSocketChannel.class)
            .handler(new ChannelInboundHandlerAdapter())
            .connect(Wire.loopback(port))
            .sync()
            .channel();
    for (int start = 0; start < feed.length; start += MESSAGE) {
      ByteBuf header = part(channel, feed, start, HEADER);
      ByteBuf body = part(channel, feed, start + HEADER, MESSAGE - HEADER);
      channel.writeAndFlush(Unpooled.wrappedBuffer(header, body));
      Thread.sleep(random.nextInt(MAX_GAP_MILLIS));
    }
    int wrong = Arrays.mismatch(feed, received.get());
    System.out.println(wrong < 0 ? "the feed is intact" : "the feed is corrupt at byte " + wrong);
    System.exit(wrong < 0 ? 0 : 1);
  }

  private static ByteBuf part(Channel channel, byte[] feed, int start, int length) {
    return channel.alloc().directBuffer(length).writeBytes(feed, start, length);
  }
}
