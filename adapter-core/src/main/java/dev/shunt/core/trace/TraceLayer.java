package dev.shunt.core.trace;

import dev.shunt.core.Buffers;
import dev.shunt.core.FileSource;
import dev.shunt.core.Host;
import dev.shunt.core.Layer;
import dev.shunt.core.ReadyKeys;
import dev.shunt.core.Registration;
import dev.shunt.core.Selection;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.format.Layout;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.Values;
import dev.shunt.core.os.Memory;
import dev.shunt.core.text.Text;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Records each call as the application made it, and changes none. */
final class TraceLayer extends Layer {
  private final Tracer tracer;
  private final Recorder recorder;
  private final Host host;

  /** Stands for every channel that is not handled. */
  private final Subject unhandled;

  /** Where a transferred file is read back to. Under the recorder's monitor. */
  private Memory.@Nullable Region fileBlock;

  TraceLayer(SocketCalls next, Tracer tracer, Host host) {
    super(next);
    this.tracer = tracer;
    this.recorder = tracer.recorder;
    this.host = host;
    this.unhandled = new Subject(recorder, 0);
  }

  @Override
  public long read(TcpSocket socket, Buffers into, long offset, long length) throws IOException {
    SocketSubject subject = tracer.subjectOf(socket);
    Call call = subject.read.begin(into.isVector() ? RecordType.SCATTER : RecordType.READ);
    describe(call, socket, subject.received, length, into.pieces());
    if (socket.isBlocking()) {
      recorder.enter(call);
    } else {
      recorder.start(call);
    }
    try {
      return moved(call, subject, false, into, offset, next.read(socket, into, offset, length));
    } catch (IOException thrown) {
      throw threw(call, thrown);
    }
  }

  /** Even one that cannot block is entered, so that it stands before the peer's read. */
  @Override
  public long write(TcpSocket socket, Buffers from, long offset, long length) throws IOException {
    SocketSubject subject = tracer.subjectOf(socket);
    Call call = subject.write.begin(from.isVector() ? RecordType.GATHER : RecordType.WRITE);
    recorder.enter(describe(call, socket, subject.sent, length, from.pieces()));
    try {
      return moved(call, subject, true, from, offset, next.write(socket, from, offset, length));
    } catch (IOException thrown) {
      throw threw(call, thrown);
    }
  }

  @Override
  public long transfer(TcpSocket socket, FileSource file, long position, long length)
      throws IOException {
    StreamLog sent = tracer.subjectOf(socket).sent;
    Call call =
        recorder.enter(describe(call(socket, RecordType.TRANSFER), socket, sent, length, 1));
    try {
      long count = next.transfer(socket, file, position, length);
      readBack(sent, file, position, count);
      return returned(call.with(0).with(digestOf(sent)), count);
    } catch (IOException thrown) {
      throw threw(call, thrown);
    }
  }

  @Override
  public boolean plaintext(TcpSocket socket, boolean sent, byte[] bytes) throws IOException {
    if (!next.plaintext(socket, sent, bytes)) {
      return false;
    }
    if (tracer.recordsPlaintext) {
      SocketSubject subject = tracer.subjectOf(socket);
      int direction = sent ? Values.SENT : Values.RECEIVED;
      synchronized (recorder) {
        if (subject.plaintext == null) {
          subject.plaintext = new PlaintextLog[] {new PlaintextLog(), new PlaintextLog()};
        }
        subject.plaintext[direction].add(recorder, subject.id, direction, bytes);
      }
    }
    return true;
  }

  @Override
  public void opened(TcpSocket socket) {
    next.opened(socket);
    if (!socket.isAccepted()) {
      returned(recorder.start(call(socket, RecordType.SOCKET)), 0);
    } else {
      tracer.subjectOf(socket);
    }
  }

  @Override
  public void bind(TcpSocket socket, ProtocolFamily family, InetSocketAddress address)
      throws IOException {
    Call call = recorder.start(call(socket, RecordType.BIND).with(Text.endpoint(address)));
    try {
      next.bind(socket, family, address);
      returned(call.with(Text.endpoint(socket.local())), 0);
    } catch (IOException thrown) {
      throw threw(call, thrown);
    }
  }

  @Override
  public void listen(TcpSocket socket, int backlog) throws IOException {
    Call call = recorder.start(call(socket, RecordType.LISTEN).with(backlog));
    try {
      next.listen(socket, backlog);
      returned(call, 0);
    } catch (IOException thrown) {
      throw threw(call, thrown);
    }
  }

  @Override
  public int connect(TcpSocket socket, ProtocolFamily family, InetSocketAddress peer)
      throws IOException {
    long stack = tracer.dialling(socket);
    Call call =
        recorder.enter(call(socket, RecordType.CONNECT).with(stack).with(Text.endpoint(peer)));
    try {
      return (int) returned(call, next.connect(socket, family, peer));
    } catch (IOException thrown) {
      throw threw(call, thrown);
    }
  }

  @Override
  public boolean finishConnect(TcpSocket socket) throws IOException {
    Call call = recorder.start(call(socket, RecordType.FINISH_CONNECT));
    try {
      return returned(call, next.finishConnect(socket) ? 1 : WOULD_BLOCK) > 0;
    } catch (IOException thrown) {
      throw threw(call, thrown);
    }
  }

  @Override
  public int accept(TcpSocket listener, FileDescriptor accepted, InetSocketAddress[] peer)
      throws IOException {
    Call call = call(listener, RecordType.ACCEPT);
    if (listener.isBlocking()) {
      recorder.enter(call);
    } else {
      recorder.start(call);
    }
    try {
      int result = next.accept(listener, accepted, peer);
      return (int) returned(result > 0 ? call.with(Text.endpoint(peer[0])) : call, result);
    } catch (IOException thrown) {
      throw threw(call, thrown);
    }
  }

  @Override
  public void established(TcpSocket socket) {
    tracer.established(socket);
    next.established(socket);
  }

  @Override
  public int sendUrgent(TcpSocket socket, byte value) throws IOException {
    Call call = recorder.enter(call(socket, RecordType.URGENT).with(value & 0xFF));
    try {
      return (int) returned(call, next.sendUrgent(socket, value));
    } catch (IOException thrown) {
      throw threw(call, thrown);
    }
  }

  @Override
  public int available(TcpSocket socket) throws IOException {
    Call call = recorder.start(call(socket, RecordType.AVAILABLE));
    try {
      return (int) returned(call, next.available(socket));
    } catch (IOException thrown) {
      throw threw(call, thrown);
    }
  }

  @Override
  public void await(TcpSocket socket, int event, long nanos, @Nullable BooleanSupplier stillOpen)
      throws IOException {
    Call call = recorder.enter(call(socket, RecordType.AWAIT).with(event).with(nanos));
    try {
      next.await(socket, event, nanos, stillOpen);
      returned(call, 0);
    } catch (IOException thrown) {
      throw threw(call, thrown);
    }
  }

  @Override
  public void awaitAsynchronously(TcpSocket socket, int events) {
    returned(recorder.start(call(socket, RecordType.AWAIT_ASYNC).with(events)), 0);
    next.awaitAsynchronously(socket, events);
  }

  @Override
  public void setBlocking(TcpSocket socket, boolean blocking) throws IOException {
    Call call = recorder.start(call(socket, RecordType.BLOCKING).with(blocking ? 1 : 0));
    try {
      next.setBlocking(socket, blocking);
      returned(call, 0);
    } catch (IOException thrown) {
      throw threw(call, thrown);
    }
  }

  @Override
  public void setOption(
      TcpSocket socket, ProtocolFamily family, SocketOption<?> option, Object value)
      throws IOException {
    Call call =
        recorder.start(call(socket, RecordType.SET_OPTION).with(option.name() + "=" + value));
    try {
      next.setOption(socket, family, option, value);
      returned(call, 0);
    } catch (IOException thrown) {
      throw threw(call, thrown);
    }
  }

  @Override
  public Object getOption(TcpSocket socket, ProtocolFamily family, SocketOption<?> option)
      throws IOException {
    Call call = recorder.start(call(socket, RecordType.GET_OPTION).with(option.name()));
    try {
      Object value = next.getOption(socket, family, option);
      returned(call.with(option.name() + "=" + value), 0);
      return value;
    } catch (IOException thrown) {
      throw threw(call, thrown);
    }
  }

  @Override
  public void shutdown(TcpSocket socket, int direction) throws IOException {
    Call call = recorder.enter(call(socket, RecordType.SHUTDOWN).with(direction));
    try {
      next.shutdown(socket, direction);
      returned(call, 0);
    } catch (IOException thrown) {
      throw threw(call, thrown);
    }
  }

  @Override
  public void closing(TcpSocket socket) {
    returned(recorder.start(call(socket, RecordType.PRE_CLOSE)), 0);
    next.closing(socket);
  }

  @Override
  public void close(TcpSocket socket) throws IOException {
    tracer.finishStreams(socket);
    Call call = recorder.enter(call(socket, RecordType.CLOSE));
    try {
      next.close(socket);
      returned(call, 0);
    } catch (IOException thrown) {
      throw threw(call, thrown);
    }
  }

  @Override
  public void keyChanged(Registration key) {
    if (tracer.knownCallOf(key.selection) == null) {
      recordEarlierKeys(key.selection);
    } else {
      recordInterests(key);
    }
    next.keyChanged(key);
  }

  /** A selector may have had keys before tracing began. */
  private void recordEarlierKeys(Selection selection) {
    tracer.callOf(selection);
    for (Registration key : selection.registrations()) {
      recordInterests(key);
    }
  }

  private void recordInterests(Registration key) {
    Call call = new Call(subjectOf(key)).begin(RecordType.INTEREST);
    call.with(tracer.callOf(key.selection).subject.id);
    // Reading the interests under the monitor keeps the last record true when two threads race.
    synchronized (recorder) {
      returned(recorder.start(call.with(key.interests())), 0);
    }
  }

  private Subject subjectOf(Registration key) {
    return key.socket == null ? unhandled : tracer.subjectOf(key.socket);
  }

  @Override
  public void select(Selection selection, long timeoutMillis) throws IOException {
    if (tracer.knownCallOf(selection) == null) {
      recordEarlierKeys(selection);
    }
    Call call = tracer.callOf(selection).begin(RecordType.SELECT).with(timeoutMillis);
    if (timeoutMillis != 0) {
      recorder.enter(call);
    } else {
      recorder.start(call);
    }
    try {
      next.select(selection, timeoutMillis);
    } catch (IOException thrown) {
      throw threw(call, thrown);
    }
    ReadyKeys ready = selection.ready();
    for (int i = 0; i < ready.size() && call.record.valueCount() < Layout.MAX_VALUES; i++) {
      Subject subject = subjectOf(ready.key(i));
      call.with(subject.id).with(ready.events(i));
      // The same keys are no repeat if bytes have moved on them since.
      call.resultDetail += (subject.id * 1_000_003 + ready.events(i)) * (2L * subject.progress + 1);
    }
    returned(call, ready.size());
  }

  @Override
  public void exiting() {
    next.exiting();
    tracer.end(false);
  }

  private Call call(TcpSocket socket, RecordType type) {
    return new Call(tracer.subjectOf(socket)).begin(type);
  }

  private static Call describe(
      Call call, TcpSocket socket, StreamLog stream, long length, int pieces) {
    return call.with(length).with(pieces).with(socket.isBlocking() ? 1 : 0).with(stream.offset());
  }

  private long moved(
      Call call, SocketSubject subject, boolean sent, Buffers bytes, long offset, long count) {
    StreamLog stream = sent ? subject.sent : subject.received;
    boolean begins;
    boolean wasIdle;
    synchronized (recorder) {
      stream.add(recorder, bytes, offset, count);
      returned(call.with(bytes.ringBytes()).with(digestOf(stream)), count);
      if (count <= 0) {
        return count;
      }
      wasIdle = call.startTime - subject.turn.lastMove > Values.MESSAGE_PAUSE_NANOS;
      begins = sent && (!subject.turn.sent || wasIdle);
      subject.queues = null;
      tracer.slowWaits.moved(subject, sent, call.record.time, bytes, offset, count);
    }
    if (begins && tracer.hasFile) {
      tracer.senders.began(subject, call.record.time, wasIdle);
    }
    return count;
  }

  /** A digest after every call would give away the bytes of a short one. */
  private long digestOf(StreamLog stream) {
    return recorder.payloadLimit == 0 ? -1 : stream.digest();
  }

  private void readBack(StreamLog sent, FileSource file, long position, long count) {
    Buffers block = new Buffers(host.memory());
    try {
      for (long done = 0; done < count; ) {
        synchronized (recorder) {
          if (fileBlock == null) {
            fileBlock = host.memory().allocate(Values.BLOCK_SIZE);
          }
          int read =
              file.read(
                  position + done,
                  fileBlock.address(),
                  (int) Math.min(count - done, Values.BLOCK_SIZE));
          if (read <= 0) {
            throw new IOException("it has shrunk");
          }
          sent.add(recorder, block.wrap(fileBlock.address(), read), 0, read);
          done += read;
        }
      }
    } catch (IOException | OutOfMemoryError unreadable) {
      recorder.stop(
          Layout.Status.WRITE_FAILED,
          "cannot read back a transferred file: " + unreadable.getMessage());
    }
  }

  private long returned(Call call, long result) {
    recorder.returned(call, result);
    return result;
  }

  private IOException threw(Call call, IOException thrown) {
    recorder.threw(call, thrown);
    return thrown;
  }
}
