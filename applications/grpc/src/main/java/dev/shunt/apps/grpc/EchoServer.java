package dev.shunt.apps.grpc;

import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Prints its port, and serves {@link Echo} until the first input or its end. */
public final class EchoServer {
  private EchoServer() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Server server = builder().build().start();
    System.out.println("port " + server.getPort());
    System.in.read();
    server.shutdown().awaitTermination();
  }

  static NettyServerBuilder builder() {
    return NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
        .addService(Echo.service());
  }
}
