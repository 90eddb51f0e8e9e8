package dev.shunt.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.Layout;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.core.format.TraceWriter;
import dev.shunt.core.format.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectionKey;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;

/** Writes the trace of a made-up run, so that a test decides every chunk and ending. */
final class Script {
  private final Path folder;
  private final long payloadLimit;
  private final Map<String, Actor> actors = new LinkedHashMap<>();
  private final List<Side> sides = new ArrayList<>();
  private final TraceRecord record = new TraceRecord();
  private final int ports;
  private long time;

  Script(Path folder, long payloadLimit) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.payloadLimit = payloadLimit;
    this.ports = 1000 + Math.floorMod(folder.hashCode(), 20_000);
  }

  /** Returns the client's side. What follows a {@code #} in a name tells namesakes apart. */
  Side connect(String client, String server) {
    return connect(client, server, ports);
  }

  void pause(long nanos) {
    time += nanos;
  }

  Side connect(String client, String server, int port) {
    String from = "127.0.0.1:" + (ports + 1 + sides.size());
    String to = "127.0.0.1:" + port;
    Side dialled = new Side(client, Values.ROLE_DIALLED, from + " " + to);
    Side accepted = new Side(server, Values.ROLE_ACCEPTED, to + " " + from);
    dialled.peer = accepted;
    accepted.peer = dialled;
    return dialled;
  }

  Path end(Layout.Status status) throws IOException {
    for (Side side : sides) {
      if (status == Layout.Status.EXITED) {
        side.sent.emitDigest();
        side.received.emitDigest();
      }
    }
    for (Actor actor : actors.values()) {
      actor.writer.close(status);
    }
    return folder;
  }

  private final class Actor {
    final TraceWriter writer;

    Actor(String name) {
      long pid = ports + (long) actors.size();
      try {
        writer =
            new TraceWriter(
                folder.resolve(pid + Layout.SUFFIX), Long.MAX_VALUE, new MappedMemory());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      record.reset(RecordType.PROCESS, Phase.NOTE, 0).add(pid).add(time).add(payloadLimit);
      emit(record.setText("name=" + name.replaceAll("#.*", "") + "\nagent=dummy"));
      emit(record.reset(RecordType.THREAD, Phase.NOTE, 0).setText("main"));
    }

    long emit(TraceRecord filled) {
      return emit(filled, 1);
    }

    long emit(TraceRecord filled, long thread) {
      time += 1000;
      filled.time = time;
      filled.thread = thread;
      try {
        return writer.append(filled);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  final class Side {
    Side peer;

    private final Actor actor;
    private final long id;
    private long thread = 1;
    private int blocking = 1;
    private final Way sent = new Way(Values.SENT, RecordType.WRITE);
    private final Way received = new Way(Values.RECEIVED, RecordType.READ);

    private Side(String process, int role, String endpoints) {
      actor = actors.computeIfAbsent(process, Actor::new);
      sides.add(this);
      id = sides.size();
      emit(record.reset(RecordType.CONNECTED, Phase.NOTE, id).add(role).setText(endpoints));
    }

    /** Writes each chunk, and has the peer read it. */
    Side say(String... chunks) {
      for (String chunk : chunks) {
        write(chunk).peer.read(chunk);
      }
      return this;
    }

    Side ask(String request, String answer) {
      say(request).peer.say(answer);
      return this;
    }

    Side write(String bytes) {
      sent.move(bytes.getBytes(ISO_8859_1));
      return this;
    }

    Side read(String bytes) {
      received.move(bytes.getBytes(ISO_8859_1));
      return this;
    }

    Side readGives(long status) {
      record.reset(RecordType.READ, Phase.RETURN, id).add(1).add(1).add(1).add(received.offset);
      record.result = status;
      record.error = status == Values.THROWN ? "java.net.SocketException: Connection reset" : "";
      emit(record);
      return this;
    }

    /** Makes quick reads that find nothing, for so long. */
    Side poll(long nanos) {
      record.reset(RecordType.READ, Phase.REPEAT, id).add(1).add(1).add(0).add(received.offset);
      record.result = SocketCalls.WOULD_BLOCK;
      try {
        actor.writer.count(emit(record), 1000, false, nanos);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      pause(nanos);
      return this;
    }

    Side blockInRead() {
      received.enter(1);
      return this;
    }

    Side onThreadOfItsOwn() {
      thread = 1 + id;
      return this;
    }

    /** From now on a selector watches it, and no read blocks. */
    Side select() {
      blocking = 0;
      emit(record.reset(RecordType.INTEREST, Phase.RETURN, id).add(999).add(SelectionKey.OP_READ));
      return this;
    }

    Side noteSlow(String head) {
      emit(record.reset(RecordType.SLOW, Phase.NOTE, id).add(0).setText(head));
      return this;
    }

    private long emit(TraceRecord filled) {
      return actor.emit(filled, thread);
    }

    Side close() {
      emit(record.reset(RecordType.CLOSE, Phase.RETURN, id));
      return this;
    }

    private final class Way {
      final int direction;
      final RecordType type;
      final CRC32C digest = new CRC32C();
      long offset;

      Way(int direction, RecordType type) {
        this.direction = direction;
        this.type = type;
      }

      boolean entered;

      void enter(int length) {
        if (!entered) {
          emit(record.reset(type, Phase.ENTER, id).add(length).add(1).add(blocking).add(offset));
        }
        entered = true;
      }

      void move(byte[] bytes) {
        enter(bytes.length);
        entered = false;
        for (int done = 0; done < bytes.length; ) {
          int step =
              (int) Math.min(bytes.length - done, Values.BLOCK_SIZE - offset % Values.BLOCK_SIZE);
          if (offset < payloadLimit) {
            int kept = (int) Math.min(step, payloadLimit - offset);
            record.reset(RecordType.DATA, Phase.NOTE, id).add(direction).add(offset);
            System.arraycopy(bytes, done, record.reserveData(kept), 0, kept);
            emit(record);
          }
          digest.update(bytes, done, step);
          done += step;
          offset += step;
          if (offset % Values.BLOCK_SIZE == 0) {
            emitDigest(Values.BLOCK_SIZE);
            digest.reset();
          }
        }
        record.reset(type, Phase.RETURN, id).add(bytes.length).add(1).add(blocking);
        record.add(offset - bytes.length).add(0).add(payloadLimit == 0 ? -1 : digest.getValue());
        record.result = bytes.length;
        emit(record);
      }

      void emitDigest() {
        emitDigest(offset % Values.BLOCK_SIZE);
      }

      private void emitDigest(long length) {
        if (length > 0) {
          record.reset(RecordType.DIGEST, Phase.NOTE, id).add(direction).add(offset - length);
          emit(record.add(length).add(digest.getValue()));
        }
      }
    }
  }
}
