package dev.shunt.apps.netty;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.testsuite.transport.TestsuitePermutation.BootstrapComboFactory;
import io.netty.testsuite.transport.TestsuitePermutation.BootstrapFactory;
import io.netty.testsuite.transport.socket.SocketTestPermutation;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/** Gives each test epoll at both ends, and epoll at either end with NIO at the other. */
@SuppressWarnings("deprecation") // The same classes must serve Netty 4.1.
final class EpollPermutation extends SocketTestPermutation {
  private final EventLoopGroup loops =
      new EpollEventLoopGroup(4, new DefaultThreadFactory("testsuite-epoll", true));

  /** The tests take their transports from a constant, which only Unsafe can replace. */
  static void install() throws ReflectiveOperationException {
    EpollPermutation permutation = new EpollPermutation();
    Field constant = SocketTestPermutation.class.getDeclaredField("INSTANCE");
    Class<?> type = Class.forName("sun.misc.Unsafe");
    Field holder = type.getDeclaredField("theUnsafe");
    holder.setAccessible(true);
    Object unsafe = holder.get(null);
    type.getMethod("putObject", Object.class, long.class, Object.class)
        .invoke(
            unsafe,
            type.getMethod("staticFieldBase", Field.class).invoke(unsafe, constant),
            type.getMethod("staticFieldOffset", Field.class).invoke(unsafe, constant),
            permutation);
  }

  @Override
  public List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> socket() {
    return withEpollAtAnEnd(clientSocket());
  }

  @Override
  public List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> socketWithFastOpen() {
    return withEpollAtAnEnd(clientSocketWithFastOpen());
  }

  @Override
  public List<BootstrapFactory<ServerBootstrap>> serverSocket() {
    return List.of(
        () -> new ServerBootstrap().group(loops).channel(EpollServerSocketChannel.class));
  }

  @Override
  public List<BootstrapFactory<Bootstrap>> clientSocket() {
    return List.of(this::client);
  }

  @Override
  public List<BootstrapFactory<Bootstrap>> clientSocketWithFastOpen() {
    return List.of(this::client, () -> client().option(ChannelOption.TCP_FASTOPEN_CONNECT, true));
  }

  private Bootstrap client() {
    return new Bootstrap().group(loops).channel(EpollSocketChannel.class);
  }

  /** The superclass's first choice is NIO. */
  private List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> withEpollAtAnEnd(
      List<BootstrapFactory<Bootstrap>> clients) {
    List<BootstrapComboFactory<ServerBootstrap, Bootstrap>> all =
        new ArrayList<>(combo(serverSocket(), clients));
    all.addAll(combo(serverSocket(), super.clientSocket().subList(0, 1)));
    all.addAll(combo(super.serverSocket().subList(0, 1), clientSocket()));
    return all;
  }
}
