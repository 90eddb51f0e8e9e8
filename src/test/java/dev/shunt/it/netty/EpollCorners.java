package dev.shunt.it.netty;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.shunt.it.netty.NettyEcho.Asker;
import dev.shunt.it.netty.NettyEcho.Echo;
import dev.shunt.it.program.Unseen;
import dev.shunt.it.scenario.Payload;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.DefaultFileRegion;
import io.netty.channel.DefaultSelectStrategyFactory;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.epoll.EpollMode;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.unix.FileDescriptor;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** The rarer things that a program does with epoll. Each prints what it saw. */
@SuppressWarnings({"deprecation", "FutureReturnValueIgnored"})
public final class EpollCorners {
  private static final int LARGE = 300_000;

  private final Transport near = Transport.named("epoll");
  private final Transport far = Transport.named("epoll");

  private EpollCorners() {}

  public static void main(String[] args) throws Exception {
    EpollCorners corners = new EpollCorners();
    for (String name : args) {
      System.out.println(name + ": " + EpollCorners.class.getDeclaredMethod(name).invoke(corners));
    }
  }

  /** Timers and wake-ups reach a loop that has rings to watch. */
  String tasks() throws Exception {
    Channel channel = warmConnection(near, far.listen(new Echo()));
    int sum = 0;
    for (int i = 0; i < 2000; i++) {
      sum +=
          (i % 10 == 0
                  ? channel.eventLoop().schedule(() -> 1, 50 + i, MICROSECONDS)
                  : channel.eventLoop().submit(() -> 1))
              .get();
    }

    return sum + " ran";
  }

  /** More is ready than the loop's array holds. */
  String smallArray() throws Exception {
    Transport tiny =
        new Transport(
            new EpollEventLoopGroup(
                1,
                new DefaultThreadFactory("tiny", true),
                1,
                DefaultSelectStrategyFactory.INSTANCE),
            near.listener(),
            near.channel());
    SocketAddress server = tiny.listen(new Echo());
    List<Asker> askers = new ArrayList<>();
    while (askers.size() < 8) {
      askers.add(new Asker(1000));
      tiny.connect(server, askers.get(askers.size() - 1));
    }
    return askers.stream().mapToInt(asker -> asker.done.join()).sum() + " echoed";
  }

  /** A file, and a composite buffer, between bytes on the ring. */
  String file() throws Exception {
    Channel channel = warmConnection(near, far.listen(new Echo()));
    byte[] bytes = Payload.bytes(LARGE);
    Path file = Files.write(Path.of("file"), bytes);
    Collector echo = new Collector(LARGE);
    channel.pipeline().addLast(echo);
    channel
        .writeAndFlush(Unpooled.wrappedBuffer(direct(bytes, 0, 40), direct(bytes, 40, 60)))
        .sync();
    channel.writeAndFlush(new DefaultFileRegion(file.toFile(), 100, LARGE - 200)).sync();
    channel.writeAndFlush(direct(bytes, LARGE - 100, 100));
    return Payload.check(echo.all.get(), LARGE);
  }

  /** Every other byte is written to the channel's descriptor. */
  String takeover() throws Exception {
    EpollSocketChannel channel = (EpollSocketChannel) warmConnection(near, far.listen(new Echo()));
    byte[] bytes = Payload.bytes(400);
    Collector echo = new Collector(bytes.length);
    channel.pipeline().addLast(echo);
    for (int i = 0; i < bytes.length; i += 2) {
      channel.writeAndFlush(direct(bytes, i, 1)).sync();
      new FileOutputStream(Unseen.numbered(channel.fd().intValue())).write(bytes[i + 1]);
    }
    return Payload.check(echo.all.get(), bytes.length);
  }

  /** Two connections that have been on the ring become a proxy. */
  String splice() throws Exception {
    CompletableFuture<Channel> accepted = new CompletableFuture<>();
    SocketAddress proxy =
        near.listen(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelActive(ChannelHandlerContext context) {
                context.pipeline().addLast(new Echo());
                accepted.complete(context.channel());
              }
            });
    Channel sender = warmConnection(far, proxy);
    CompletableFuture<Channel> sinkEnd = new CompletableFuture<>();
    SocketAddress sink =
        far.listen(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelActive(ChannelHandlerContext context) {
                context.pipeline().addLast(new Echo());
                sinkEnd.complete(context.channel());
              }
            });
    EpollSocketChannel in = (EpollSocketChannel) accepted.get();
    EpollSocketChannel out = (EpollSocketChannel) warmConnection(near, sink);
    Collector arrived = new Collector(LARGE);
    sinkEnd.get().pipeline().replace(Echo.class, "sink", arrived);
    near.loop()
        .submit(
            () -> {
              for (Channel end : List.of(in, out)) {
                end.deregister()
                    .addListener(
                        gone -> {
                          end.config()
                              .setOption(EpollChannelOption.EPOLL_MODE, EpollMode.LEVEL_TRIGGERED);
                          near.loop().register(end);
                        });
              }
            })
        .sync();
    while (near.loop()
        .submit(
            () ->
                !(in.isRegistered()
                    && out.isRegistered()
                    && out.config().getEpollMode() == EpollMode.LEVEL_TRIGGERED))
        .get()) {
      Thread.onSpinWait();
    }
    in.spliceTo(out, LARGE);
    sender.writeAndFlush(Unpooled.wrappedBuffer(Payload.bytes(LARGE)));
    return Payload.check(arrived.all.get(), LARGE);
  }

  /** The peer's last bytes and its end arrive although nobody asks to read. */
  String endWithoutReading() throws Exception {
    try (ServerSocket listener = new ServerSocket(0, 1, Transport.loopback(0).getAddress())) {
      Collector collector = new Collector(1000);
      Channel channel =
          near.client(collector)
              .option(ChannelOption.AUTO_READ, false)
              .connect(listener.getLocalSocketAddress())
              .sync()
              .channel();
      try (Socket peer = listener.accept()) {
        peer.getOutputStream().write(Payload.bytes(1000));
      }
      channel.closeFuture().sync();
      return Payload.check(collector.all.get(), 1000);
    }
  }

  /** A socket that is shut both ways, with a write pending, is always ready. */
  String shutButOpen() throws Exception {
    try (ServerSocket listener = new ServerSocket(0, 1, Transport.loopback(0).getAddress())) {
      EpollSocketChannel channel =
          (EpollSocketChannel)
              near.client(new ChannelInboundHandlerAdapter())
                  .option(ChannelOption.ALLOW_HALF_CLOSURE, true)
                  .connect(listener.getLocalSocketAddress())
                  .sync()
                  .channel();
      try (Socket unused = listener.accept()) {
        channel.writeAndFlush(Unpooled.wrappedBuffer(new byte[32 << 20]));
        channel.shutdownOutput().sync();
        long thread = near.loop().submit(() -> Thread.currentThread().getId()).get();
        unused.shutdownOutput();
        while (!channel.isInputShutdown()) {
          Thread.sleep(1);
        }
        return comesToRest(thread) ? "at rest" : "spinning";
      }
    }
  }

  /** Netty's exceptions keep their class and their errno. */
  String errors() throws Exception {
    List<String> seen = new ArrayList<>();
    try (Socket bound = new Socket()) {
      bound.bind(Transport.loopback(0));
      Throwable refused =
          near.client(new Echo()).connect(bound.getLocalSocketAddress()).await().cause();
      seen.add(refused.getCause().toString().replace("finishConnect", "connect"));
      seen.add(
          near.client(new Echo()).bind(bound.getLocalSocketAddress()).await().cause().toString());
    }
    try (ServerSocket listener = new ServerSocket(0, 1, Transport.loopback(0).getAddress())) {
      Collector collector = new Collector(1);
      near.connect(listener.getLocalSocketAddress(), collector);
      try (Socket peer = listener.accept()) {
        peer.setSoLinger(true, 0);
      }
      collector.all.get();
    } catch (ExecutionException reset) {
      seen.add(reset.getCause().toString());
    }
    return seen.toString();
  }

  /** Another thread closes each descriptor under the loop, whose ring must outlast its calls. */
  String closedUnderTheLoop() throws Exception {
    SocketAddress server = far.listen(new Echo());
    for (int i = 0; i < 50; i++) {
      EpollSocketChannel channel = (EpollSocketChannel) warmConnection(near, server);
      channel.pipeline().addLast(new Echo());
      channel.writeAndFlush(Unpooled.wrappedBuffer(new byte[64])).sync();
      // Asking fd() would take the connection off the ring first.
      Field socket =
          Class.forName("io.netty.channel.epoll.AbstractEpollChannel").getDeclaredField("socket");
      socket.setAccessible(true);
      ((FileDescriptor) socket.get(channel)).close();
      channel.close().await();
    }
    return "survived";
  }

  /** The wildcard means this host, and both ends must name it alike. */
  String wildcard() throws Exception {
    int port = ((InetSocketAddress) far.listen(new Echo())).getPort();
    Channel channel = warmConnection(near, new InetSocketAddress("0.0.0.0", port));
    return "no delay "
        + channel.config().setOption(ChannelOption.TCP_NODELAY, false)
        + " "
        + channel.config().getOption(ChannelOption.TCP_NODELAY);
  }

  /** On an IPv6 socket, Netty takes the same wildcard to mean {@code ::1}. */
  String wildcardOnIpv6() throws Exception {
    int port =
        ((InetSocketAddress) far.listen(InetAddress.getAllByName("::1")[0], new Echo())).getPort();
    return "active " + warmConnection(near, new InetSocketAddress("0.0.0.0", port)).isActive();
  }

  private static boolean comesToRest(long thread) throws InterruptedException {
    long before = -1;
    for (int look = 0; look < 100; look++) {
      long now = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread);
      if (now == before) {
        return true;
      }
      before = now;
      Thread.sleep(100);
    }
    return false;
  }

  private static Channel warmConnection(Transport transport, SocketAddress server)
      throws Exception {
    Asker asker = new Asker(1000);
    Channel channel = transport.connect(server, asker);
    asker.done.get();
    channel.pipeline().remove(asker);
    return channel;
  }

  private static ByteBuf direct(byte[] bytes, int start, int length) {
    return Unpooled.directBuffer().writeBytes(bytes, start, length);
  }

  private static final class Collector extends ChannelInboundHandlerAdapter {
    final CompletableFuture<byte[]> all = new CompletableFuture<>();
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final int expected;

    Collector(int expected) {
      this.expected = expected;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) throws IOException {
      ByteBuf buffer = (ByteBuf) message;
      buffer.readBytes(bytes, buffer.readableBytes()).release();
      if (bytes.size() >= expected) {
        all.complete(bytes.toByteArray());
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      all.completeExceptionally(cause);
    }
  }
}
