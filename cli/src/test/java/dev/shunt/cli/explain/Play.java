package dev.shunt.cli.explain;

import dev.shunt.analysis.explain.Explanation;
import dev.shunt.analysis.explain.Finding;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.cli.MappedMemory;
import dev.shunt.core.format.Layout;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.core.format.TraceWriter;
import dev.shunt.core.format.Values;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A made-up run, for orders of events that a real program cannot be made to produce on demand. */
final class Play {
  static final long SELECTOR = 99;

  /** One socket, used by one thread. */
  final class Side {
    final List<TraceRecord> records;
    final long socket;
    long thread = 1;
    long sent;
    long received;

    Side(List<TraceRecord> records, long socket) {
      this.records = records;
      this.socket = socket;
    }

    TraceRecord add(RecordType type, Phase phase, long... values) {
      TraceRecord record = new TraceRecord().reset(type, phase, socket);
      Arrays.stream(values).forEach(record::add);
      record.thread = thread;
      record.time = clock += 1000;
      records.add(record);
      return record;
    }

    void write(long bytes, long onRing) {
      add(RecordType.WRITE, Phase.RETURN, bytes, 1, 1, sent, onRing).result = bytes;
      sent += bytes;
    }

    void say(long bytes, Side listener) {
      write(bytes, 0);
      listener.add(RecordType.READ, Phase.RETURN, bytes, 1, 1, listener.received).result = bytes;
      listener.received += bytes;
    }

    void blockInRead() {
      add(RecordType.READ, Phase.ENTER, 100, 1, 1);
    }

    void select() {
      add(RecordType.INTEREST, Phase.RETURN, SELECTOR, SelectionKey.OP_READ);
      add(RecordType.SELECT, Phase.ENTER, -1).subject = SELECTOR;
    }

    void close() {
      add(RecordType.CLOSE, Phase.RETURN);
    }

    /** Another socket of the same process. */
    Side sibling(long number) {
      return new Side(records, number);
    }
  }

  final Side client;
  final Side server;

  /** Killed, unless a test says otherwise. */
  Layout.Status serverStatus = Layout.Status.RECORDING;

  long clock;

  Play(String clientName) {
    client = process(clientName);
    server = process("server");
    connect(client, server, 80);
  }

  static void connect(Side dialler, Side acceptor, int port) {
    String near = "127.0.0.1:" + (40_000 + port);
    String far = "127.0.0.1:" + port;
    dialler.add(RecordType.CONNECTED, Phase.NOTE, Values.ROLE_DIALLED).setText(near + " " + far);
    acceptor.add(RecordType.CONNECTED, Phase.NOTE, Values.ROLE_ACCEPTED).setText(far + " " + near);
  }

  void roundTrips(int count) {
    for (int i = 0; i < count; i++) {
      client.say(100, server);
      server.say(100, client);
    }
  }

  List<Finding> explain(Path folder) throws IOException {
    return explanation(folder).findings();
  }

  Explanation explanation(Path folder) throws IOException {
    write(folder.resolve("a" + Layout.SUFFIX), client, Layout.Status.RECORDING);
    write(folder.resolve("b" + Layout.SUFFIX), server, serverStatus);
    return Explanation.of(Trace.open(folder, Progress.SILENT), Progress.SILENT);
  }

  private Side process(String name) {
    Side side = new Side(new ArrayList<>(), 1);
    side.add(RecordType.PROCESS, Phase.NOTE).setText("name=" + name).subject = 0;
    return side;
  }

  private static void write(Path file, Side side, Layout.Status status) throws IOException {
    TraceWriter writer = new TraceWriter(file, Long.MAX_VALUE, new MappedMemory());
    for (TraceRecord record : side.records) {
      long counters = writer.append(record);
      if (record.phase == Phase.REPEAT) {
        long nanos = Math.max(0, record.lastRepeatTime - record.time);
        writer.count(counters, record.repeats, record.insideRepeat, nanos);
      }
    }
    writer.close(status);
  }
}
