package dev.shunt.it.netty;

import dev.shunt.it.scenario.Payload;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.SimpleChannelInboundHandler;
import java.util.concurrent.CompletableFuture;

/**
 * An echo with both ends in this JVM. It takes each end's {@link Transport}, and the size of its
 * largest message. With a fourth argument it echoes again after a line of input.
 */
public final class NettyEcho {
  private static final int ROUNDS = 200;

  private NettyEcho() {}

  public static void main(String[] args) throws Exception {
    Transport server = Transport.named(args[0]);
    Transport client = Transport.named(args[1]);
    System.out.println(server.listener().getSimpleName() + " " + client.channel().getSimpleName());
    Asker asker = new Asker(Integer.parseInt(args[2]));
    var channel = client.connect(server.listen(new Echo()), asker);
    System.out.println("echoed " + asker.done.get());
    if (args.length > 3 && System.in.read() >= 0) {
      Asker again = new Asker(Integer.parseInt(args[2]));
      channel.pipeline().replace(asker, "again", again);
      System.out.println("again " + again.done.get());
    }
  }

  static void send(ChannelHandlerContext context, Object message) {
    var unused = context.writeAndFlush(message, context.voidPromise());
  }

  @ChannelHandler.Sharable
  static final class Echo extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      send(context, message);
    }
  }

  /** Makes checked round trips, each as a gather of two buffers. */
  static final class Asker extends SimpleChannelInboundHandler<ByteBuf> {
    final CompletableFuture<Integer> done = new CompletableFuture<>();
    private final ByteBuf answer = Unpooled.buffer();
    private final int largest;
    private int round;

    Asker(int largest) {
      this.largest = largest;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
      if (context.channel().isActive()) {
        channelActive(context);
      }
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
      byte[] message = Payload.bytes(size());
      var unused = context.write(Unpooled.wrappedBuffer(message, 0, 8), context.voidPromise());
      send(context, Unpooled.wrappedBuffer(message, 8, message.length - 8));
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf message) {
      if (answer.writeBytes(message).readableBytes() < size()) {
        return;
      }
      Payload.check(ByteBufUtil.getBytes(answer), size());
      answer.clear();
      if (++round == ROUNDS) {
        done.complete(round);
      } else {
        channelActive(context);
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      done.completeExceptionally(cause);
    }

    private int size() {
      return round % 50 == 49 ? largest : 64 + round;
    }
  }
}
