package dev.shunt.apps.grpc;

import dev.shunt.bench.work.Payload;
import dev.shunt.bench.work.Plan;
import dev.shunt.bench.work.Rendezvous;
import dev.shunt.bench.work.Service;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.util.Arrays;

/** Blocking unary calls, with gRPC's own choice of transport and executors. */
final class UnaryCalls implements Service {
  @Override
  public void serve(Plan plan) throws IOException, InterruptedException {
    Server server = EchoServer.builder().build().start();
    Rendezvous.announce(plan, server.getPort());
    Rendezvous.awaitClientExit();
    server.shutdown().awaitTermination();
  }

  @Override
  public Client connect(Plan plan) throws IOException {
    ManagedChannel channel = EchoClient.builder(Rendezvous.serverAddress(plan).getPort()).build();
    Payload payload = new Payload(plan.size());
    byte[] request = new byte[plan.size()];
    return new Client() {
      @Override
      public void request() throws IOException {
        payload.next(request.length).get(request);
        byte[] reply =
            ClientCalls.blockingUnaryCall(channel, Echo.UNARY, CallOptions.DEFAULT, request);
        if (!Arrays.equals(reply, request)) {
          throw new IOException("wrong reply after " + payload.position() + " bytes");
        }
      }

      @Override
      public void close() throws IOException, InterruptedException {
        EchoClient.close(channel);
      }
    };
  }
}
