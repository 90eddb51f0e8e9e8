package dev.shunt.apps.grpc;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.StatusException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/**
 * {@code PORT SMALL LARGE}: sends one file in unary calls and the other in a stream, each on a
 * channel of its own, and writes what comes back to {@code FILE.echo}.
 */
public final class EchoClient {
  private static final int CALL_BYTES = 100;
  private static final int STREAMED_BYTES = 20_000;

  /** Together they exceed both a default ring and HTTP/2's first window. */
  private static final int MESSAGES_IN_FLIGHT = 64;

  private EchoClient() {}

  private interface Exchange {
    void run(ManagedChannel channel, InputStream in, OutputStream out)
        throws IOException, InterruptedException, StatusException;
  }

  public static void main(String[] arguments) throws Exception {
    int port = Integer.parseInt(arguments[0]);
    echo(port, arguments[1], EchoClient::call);
    echo(port, arguments[2], EchoClient::stream);
  }

  static NettyChannelBuilder builder(int port) {
    return NettyChannelBuilder.forAddress(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
        .usePlaintext();
  }

  static void close(ManagedChannel channel) throws IOException, InterruptedException {
    if (!channel.shutdownNow().awaitTermination(1, TimeUnit.MINUTES)) {
      throw new IOException("the channel did not close");
    }
  }

  private static void echo(int port, String file, Exchange exchange) throws Exception {
    ManagedChannel channel = builder(port).build();
    try (InputStream in = Files.newInputStream(Path.of(file));
        OutputStream out = Files.newOutputStream(Path.of(file + ".echo"))) {
      exchange.run(channel, in, out);
    } finally {
      close(channel);
    }
  }

  private static void call(ManagedChannel channel, InputStream in, OutputStream out)
      throws IOException {
    while (in.available() > 0) {
      byte[] message = in.readNBytes(CALL_BYTES);
      out.write(ClientCalls.blockingUnaryCall(channel, Echo.UNARY, CallOptions.DEFAULT, message));
    }
  }

  private static void stream(ManagedChannel channel, InputStream in, OutputStream out)
      throws IOException, InterruptedException, StatusException {
    BlockingClientCall<byte[], byte[]> call =
        ClientCalls.blockingBidiStreamingCall(channel, Echo.STREAMING, CallOptions.DEFAULT);
    for (int sent = 1; in.available() > 0; sent++) {
      call.write(in.readNBytes(STREAMED_BYTES));
      if (sent >= MESSAGES_IN_FLIGHT) {
        out.write(call.read());
      }
    }
    call.halfClose();
    while (call.hasNext()) {
      out.write(call.read());
    }
  }
}
