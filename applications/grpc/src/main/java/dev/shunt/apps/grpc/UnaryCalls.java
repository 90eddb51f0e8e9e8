package dev.shunt.apps.grpc;

import dev.shunt.bench.work.Conversation;
import dev.shunt.bench.work.Measurement;
import dev.shunt.bench.work.Meter;
import dev.shunt.bench.work.Payload;
import dev.shunt.bench.work.Plan;
import dev.shunt.bench.work.Rendezvous;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.util.Arrays;

/** The workload {@code grpc}: blocking unary calls, with direct executors at both ends. */
final class UnaryCalls implements Conversation {
  @Override
  public void serve(Plan plan) throws IOException, InterruptedException {
    Server server = EchoServer.builder().directExecutor().build().start();
    Rendezvous.announce(plan, server.getPort());
    Rendezvous.awaitClientExit();
    server.shutdown().awaitTermination();
  }

  @Override
  public Measurement measure(Plan plan) throws IOException, InterruptedException {
    ManagedChannel channel =
        EchoClient.builder(Rendezvous.serverAddress(plan).getPort()).directExecutor().build();
    try {
      Payload payload = new Payload(plan.size());
      byte[] request = new byte[plan.size()];
      Meter meter = new Meter(plan, 1);
      do {
        payload.next(request.length).get(request);
        byte[] reply =
            ClientCalls.blockingUnaryCall(channel, Echo.UNARY, CallOptions.DEFAULT, request);
        if (!Arrays.equals(reply, request)) {
          throw new IOException("wrong reply after " + payload.position() + " bytes");
        }
      } while (meter.lap());
      return meter.measurement();
    } finally {
      EchoClient.close(channel);
    }
  }
}
