package dev.shunt.apps.incidents;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.CallOptions;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCredentials;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** A gRPC service of plain texts. {@code Count} answers, and {@code Reserve} never does. */
final class Stock implements MethodDescriptor.Marshaller<String> {
  private static final String NAME = "shop.Stock";

  static final MethodDescriptor<String, String> COUNT = method("Count");
  static final MethodDescriptor<String, String> RESERVE = method("Reserve");

  private Stock() {}

  /** Returns the port. */
  static int serve(ServerCredentials credentials) throws IOException {
    return NettyServerBuilder.forAddress(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), credentials)
        .addService(
            ServerServiceDefinition.builder(NAME)
                .addMethod(
                    COUNT,
                    ServerCalls.asyncUnaryCall(
                        (item, reply) -> {
                          reply.onNext("7 of " + item);
                          reply.onCompleted();
                        }))
                .addMethod(
                    RESERVE, ServerCalls.asyncUnaryCall((item, reply) -> reply.onNext(reserve())))
                .build())
        .build()
        .start()
        .getPort();
  }

  static ManagedChannel connect(String port, ChannelCredentials credentials) {
    return Grpc.newChannelBuilderForAddress(Web.HOST, Integer.parseInt(port), credentials).build();
  }

  static String call(ManagedChannel channel, MethodDescriptor<String, String> method, String item) {
    return ClientCalls.blockingUnaryCall(channel, method, CallOptions.DEFAULT, item);
  }

  @Override
  public InputStream stream(String message) {
    return new ByteArrayInputStream(message.getBytes(UTF_8));
  }

  @Override
  public String parse(InputStream message) {
    try {
      return new String(message.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String reserve() {
    return Web.forever();
  }

  private static MethodDescriptor<String, String> method(String name) {
    return MethodDescriptor.newBuilder(new Stock(), new Stock())
        .setFullMethodName(NAME + "/" + name)
        .setType(MethodDescriptor.MethodType.UNARY)
        .build();
  }
}
