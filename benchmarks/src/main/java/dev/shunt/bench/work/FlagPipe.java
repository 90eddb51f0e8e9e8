package dev.shunt.bench.work;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;

/**
 * The least that two processes can do: each direction is a counter to spin on, with the message
 * straight after it. It holds one message, so the ends must take turns.
 */
final class FlagPipe implements Pipe {
  private static final VarHandle FLAG =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final long FINISHED = -1;

  private final ByteBuffer out;
  private final ByteBuffer in;
  private final ByteBuffer message;
  private final int size;
  private long sent;
  private long received;

  private FlagPipe(Plan plan, String outName, String inName) throws IOException {
    size = plan.size();
    out = map(plan, outName);
    in = map(plan, inName);
    message = in.slice(Long.BYTES, size);
  }

  static Pipe accept(Plan plan) throws IOException {
    Pipe pipe = new FlagPipe(plan, "replies", "requests");
    Rendezvous.announce(plan, 0);
    return pipe;
  }

  static Pipe connect(Plan plan) throws IOException {
    return new FlagPipe(plan, "requests", "replies");
  }

  private static ByteBuffer map(Plan plan, String name) throws IOException {
    try (FileChannel file = FileChannel.open(plan.directory().resolve(name), CREATE, READ, WRITE)) {
      return file.map(FileChannel.MapMode.READ_WRITE, 0, (long) Long.BYTES + plan.size());
    }
  }

  @Override
  public void send(ByteBuffer bytes) {
    out.put(Long.BYTES, bytes, bytes.position(), bytes.remaining());
    FLAG.setRelease(out, 0, ++sent);
  }

  @Override
  public boolean receive(int length, Sink sink) throws IOException {
    long flag;
    while ((flag = (long) FLAG.getAcquire(in, 0)) == received) {
      Thread.onSpinWait();
    }
    if (flag == FINISHED) {
      return false;
    }
    received = flag;
    sink.accept(message.clear().limit(length));
    return true;
  }

  @Override
  public boolean receiveSome(Sink sink) throws IOException {
    return receive(size, sink);
  }

  @Override
  public void finish() {
    FLAG.setRelease(out, 0, FINISHED);
  }

  @Override
  public void close() {}
}
