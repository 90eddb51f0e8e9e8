package dev.shunt.core.perturb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shunt.core.Layer;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.fake.FakeHost;
import dev.shunt.core.fake.FakeKernel;
import dev.shunt.core.fake.FakeMemory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class StallTest {
  private static final int SENT = 10;

  private final FakeMemory memory = new FakeMemory();
  private final FakeKernel kernel = new FakeKernel(memory, SENT);
  private final FakeHost host = new FakeHost("faults=stall:after=4", memory, kernel);
  private final FaultLayer calls = new FaultLayer(kernel, host);

  @Test
  void aCloseEndsAHeldReadWithoutItsBytes() throws IOException {
    calls.arm(new FaultPlan(host, host.options().faults, 0, FaultPlan.Source.LAUNCH, null));
    TcpSocket reader = host.socket(2, 1);
    TcpSocket writer = host.socket(1, 2);
    kernel.join(writer, reader);
    calls.established(reader);
    long vector = memory.vector(memory.reserve(SENT), SENT);
    kernel.write(writer, writer.output.wrapVector(vector, 1), 0, SENT);
    assertThat(calls.read(reader, reader.input.wrapVector(vector, 1), 0, SENT)).isEqualTo(4);

    calls.closing(reader);

    assertThat(calls.read(reader, reader.input.wrapVector(vector, 1), 0, SENT))
        .isEqualTo(SocketCalls.END_OF_STREAM);
  }

  /** A correct client may leave before the peer's close comes, or just after. */
  @Test
  void aSlowCloseHasFiredOnceBytesHaveCome() throws IOException {
    FakeHost slow = new FakeHost("faults=slow-close", memory, kernel);
    FaultLayer faults = new FaultLayer(kernel, slow);
    FaultPlan plan = new FaultPlan(slow, slow.options().faults, 0, FaultPlan.Source.LAUNCH, null);
    faults.arm(plan);
    TcpSocket reader = slow.socket(2, 1);
    TcpSocket writer = slow.socket(1, 2);
    kernel.join(writer, reader);
    reader.markEstablished();
    faults.established(reader);
    long vector = memory.vector(memory.reserve(SENT), SENT);
    kernel.write(writer, writer.output.wrapVector(vector, 1), 0, SENT);

    assertThat(faults.read(reader, reader.input.wrapVector(vector, 1), 0, SENT)).isEqualTo(SENT);

    assertThat(plan.complaints()).isEmpty();
  }

  /** Bytes that pass a ring's open gate uncounted would make its reader reset the connection. */
  @Test
  void heldBytesGoPastTheLayersOnlyOnceThoseKnowOfTheClose() throws IOException {
    FakeHost holding = new FakeHost("faults=stall:direction=out", memory, kernel);
    TcpSocket reader = holding.socket(2, 1);
    TcpSocket writer = holding.socket(1, 2);
    kernel.join(writer, reader);
    writer.markEstablished();
    List<String> seen = new ArrayList<>();
    Layer beneath =
        new Layer(kernel) {
          @Override
          public void closing(TcpSocket socket) {
            seen.add("closing");
          }

          @Override
          public void close(TcpSocket socket) throws IOException {
            holding.background.run();
            seen.add(kernel.available(reader) + " bytes");
          }
        };
    FaultLayer faults = new FaultLayer(beneath, holding);
    FaultPlan plan =
        new FaultPlan(holding, holding.options().faults, 0, FaultPlan.Source.LAUNCH, null);
    faults.arm(plan);
    faults.established(writer);
    faults.write(writer, writer.output.wrapVector(memory.vector(memory.reserve(4), 4), 1), 0, 4);
    faults.lift(plan);

    faults.close(writer);

    assertThat(seen).containsExactly("closing", "4 bytes");
  }

  @Test
  void aReadDuringAnotherThreadsResetGetsNoByte() throws Exception {
    FakeHost resetting = new FakeHost("faults=reset:port=2", memory, kernel);
    TcpSocket reader = resetting.socket(2, 1);
    TcpSocket writer = resetting.socket(3, 4);
    kernel.join(writer, reader);
    reader.markEstablished();
    long vector = memory.vector(memory.reserve(SENT), SENT);
    kernel.write(writer, writer.output.wrapVector(vector, 1), 0, SENT);
    FaultLayer[] faults = new FaultLayer[1];
    FutureTask<Long> read =
        new FutureTask<>(() -> faults[0].read(reader, reader.input.wrapVector(vector, 1), 0, SENT));
    Layer beneath =
        new Layer(kernel) {
          @Override
          public void abort(TcpSocket socket) throws IOException {
            Thread thread = new Thread(read);
            thread.start();
            while (thread.isAlive() && thread.getState() != Thread.State.BLOCKED) {
              Thread.onSpinWait();
            }
            next.abort(socket);
          }
        };
    faults[0] = new FaultLayer(beneath, resetting);

    faults[0].arm(
        new FaultPlan(resetting, resetting.options().faults, 0, FaultPlan.Source.TEST, null));

    assertThatThrownBy(() -> read.get(20, TimeUnit.SECONDS)).hasCauseInstanceOf(IOException.class);
  }
}
