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
  private final long vector = memory.vector(memory.reserve(SENT), SENT);
  private final FakeHost host = new FakeHost("faults=stall:after=4", memory, kernel);
  private final FaultLayer calls = new FaultLayer(kernel, host);

  @Test
  void aCloseEndsAHeldReadWithoutItsBytes() throws IOException {
    calls.arm(launchPlan(host));
    TcpSocket reader = readerWithBytes(host, 1, 2);
    calls.established(reader);
    assertThat(read(calls, reader)).isEqualTo(4);

    calls.closing(reader);

    assertThat(read(calls, reader)).isEqualTo(SocketCalls.END_OF_STREAM);
  }

  /** A correct client may leave before the peer's close comes, or just after. */
  @Test
  void aSlowCloseHasFiredOnceBytesHaveCome() throws IOException {
    FakeHost slow = new FakeHost("faults=slow-close", memory, kernel);
    FaultLayer faults = new FaultLayer(kernel, slow);
    FaultPlan plan = launchPlan(slow);
    faults.arm(plan);
    TcpSocket reader = readerWithBytes(slow, 1, 2);
    reader.markEstablished();
    faults.established(reader);

    assertThat(read(faults, reader)).isEqualTo(SENT);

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
    FaultPlan plan = launchPlan(holding);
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
    TcpSocket reader = readerWithBytes(resetting, 3, 4);
    reader.markEstablished();
    FaultLayer[] faults = new FaultLayer[1];
    FutureTask<Long> read = new FutureTask<>(() -> read(faults[0], reader));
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

  private static FaultPlan launchPlan(FakeHost host) {
    return new FaultPlan(host, host.options().faults, 0, FaultPlan.Source.LAUNCH, null);
  }

  private TcpSocket readerWithBytes(FakeHost owner, int writersPort, int writersPeer)
      throws IOException {
    TcpSocket reader = owner.socket(2, 1);
    TcpSocket writer = owner.socket(writersPort, writersPeer);
    kernel.join(writer, reader);
    kernel.write(writer, writer.output.wrapVector(vector, 1), 0, SENT);
    return reader;
  }

  private long read(FaultLayer faults, TcpSocket reader) throws IOException {
    return faults.read(reader, reader.input.wrapVector(vector, 1), 0, SENT);
  }
}
