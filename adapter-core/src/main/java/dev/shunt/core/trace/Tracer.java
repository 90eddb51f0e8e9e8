package dev.shunt.core.trace;

import dev.shunt.core.Host;
import dev.shunt.core.Journal;
import dev.shunt.core.Layer;
import dev.shunt.core.Log;
import dev.shunt.core.Proc;
import dev.shunt.core.Selection;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.Text;
import dev.shunt.core.format.Layout;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceWriter;
import dev.shunt.core.format.Values;
import dev.shunt.core.options.Options;
import dev.shunt.core.options.ProcessName;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One process's trace: opens it, numbers its sockets and selectors, and writes its notes. */
public final class Tracer implements Journal {
  private static final int MAX_NAME_IN_FILE_NAME = 100;

  final Recorder recorder;

  private final Host host;
  private final Stacks stacks;
  private final Options options;

  /**
   * What it keeps of each socket and selector, if it records only for a while. Those have room for
   * one trace's state, and the JVM's own trace may need it.
   */
  private final @Nullable Map<Object, Object> passingStates;

  private long lastSubject;

  /**
   * Trouble with the file costs a warning and the recording, never the application.
   *
   * @param printer where to print each call, if anywhere
   */
  public Tracer(Host host, Options options, @Nullable Log printer) {
    this(host, options, printer, null);
  }

  /** One that records a part of the JVM's life, until {@link #end}. */
  public static Tracer passing(Host host, Options options) {
    return new Tracer(host, options, null, new ConcurrentHashMap<>());
  }

  private Tracer(
      Host host,
      Options options,
      @Nullable Log printer,
      @Nullable Map<Object, Object> passingStates) {
    this.options = options;
    this.passingStates = passingStates;
    this.host = host;
    this.recorder =
        new Recorder(createFile(host, options), printer, host.log(), options.payloadBytes);
    this.stacks = new Stacks(recorder);
  }

  /** Writes the first record, and returns the layer that writes the rest. */
  public Layer begin(SocketCalls next, String name, String agent, boolean attached)
      throws IOException {
    String properties =
        ("name=" + Text.printable(name) + "\nagent=" + agent)
            + ("\njava=" + System.getProperty("java.version"))
            + ("\nboot=" + Proc.bootId() + "\nnetwork=" + Proc.networkNamespace())
            + ("\nmain=" + Text.printable(ProcessName.mainOf(System.getProperties())))
            + ("\nfaults=" + options.faults.size());
    long pid = Proc.pid();
    synchronized (recorder) {
      Instant now = Instant.now();
      TraceRecord process = recorder.note(RecordType.PROCESS, 0).setText(properties).add(pid);
      process.add(now.getEpochSecond() * 1_000_000_000 + now.getNano());
      recorder.emit(process.add(recorder.payloadLimit).add(attached ? 1 : 0));
    }
    for (TcpSocket socket : host.sockets().snapshot()) {
      subjectOf(socket);
    }
    return new TraceLayer(next, this, host);
  }

  /** Calls that are still inside its layer go on unrecorded. */
  public void end() {
    synchronized (recorder) {
      for (TcpSocket socket : host.sockets().snapshot()) {
        finishStreams(socket);
      }
      recorder.stop(Layout.Status.EXITED, null);
    }
  }

  /** Notes a thread that was already inside a call when tracing began. */
  @SuppressWarnings("deprecation") // Thread.threadId is not in JDK 17.
  public void blocked(
      Thread thread, StackTraceElement[] stack, RecordType call, @Nullable TcpSocket socket) {
    synchronized (recorder) {
      long subject = socket == null ? 0 : subjectOf(socket).id;
      long stackNumber = stacks.numberOf(stack);
      recorder.introduce(thread.getId(), thread.getName());
      TraceRecord note =
          recorder.note(RecordType.BLOCKED, subject).add(stackNumber).setText(call.label);
      note.thread = thread.getId();
      recorder.emit(note);
    }
  }

  @Override
  public void pairing(TcpSocket socket, String step) {
    noteText(RecordType.PAIRING, socket, step);
  }

  @Override
  public void sleeping(TcpSocket socket, int state, long tail, long head, long tcpBytesDue) {
    synchronized (recorder) {
      SocketSubject subject = subjectOf(socket);
      long summary = ((tail + head) << 4) | (tcpBytesDue > 0 ? 8 : 0) | state;
      if (summary != subject.lastGate) {
        subject.lastGate = summary;
        recorder.emit(
            recorder
                .note(RecordType.GATE, subject.id)
                .add(state)
                .add(tail)
                .add(head)
                .add(tcpBytesDue));
      }
    }
  }

  @Override
  public void piece(TcpSocket socket, long length, long result, long ringBytes) {
    // A loop that polls with a scatter must not flood the trace.
    if (result > 0) {
      synchronized (recorder) {
        long id = subjectOf(socket).id;
        recorder.emit(recorder.note(RecordType.PIECE, id).add(length).add(result).add(ringBytes));
      }
    }
  }

  @Override
  public void failedAttempt(TcpSocket socket, IOException failure) {
    noteText(RecordType.ATTEMPT, socket, Text.endpoint(socket.peer()) + " threw " + failure);
  }

  @Override
  public void fault(TcpSocket socket, String pinnedRule, boolean added) {
    long stack = stacks.numberOfCurrent();
    synchronized (recorder) {
      long id = subjectOf(socket).id;
      recorder.emit(
          recorder.note(RecordType.FAULT, id).add(stack).add(added ? 1 : 0).setText(pinnedRule));
    }
  }

  private void noteText(RecordType type, TcpSocket socket, String text) {
    synchronized (recorder) {
      long id = subjectOf(socket).id;
      recorder.emit(recorder.note(type, id).setText(text));
    }
  }

  SocketSubject subjectOf(TcpSocket socket) {
    if (stateOf(socket) instanceof SocketSubject known) {
      return known;
    }
    synchronized (recorder) {
      if (stateOf(socket) instanceof SocketSubject known) {
        return known;
      }
      SocketSubject subject = new SocketSubject(++lastSubject);
      if (passingStates == null) {
        socket.traceState = subject;
      } else {
        passingStates.put(socket, subject);
      }
      if (socket.isEstablished()) {
        connected(socket, Values.ROLE_FOUND, 0);
      }
      return subject;
    }
  }

  /** The selector's one call, which it reuses. */
  Call callOf(Selection selection) {
    if (stateOf(selection) instanceof Call known) {
      return known;
    }
    synchronized (recorder) {
      if (stateOf(selection) instanceof Call known) {
        return known;
      }
      Call call = new Call(new Subject(++lastSubject));
      if (passingStates == null) {
        selection.traceState = call;
      } else {
        passingStates.put(selection, call);
      }
      return call;
    }
  }

  boolean knows(Selection selection) {
    return stateOf(selection) != null;
  }

  private @Nullable Object stateOf(TcpSocket socket) {
    return passingStates == null ? socket.traceState : passingStates.get(socket);
  }

  private @Nullable Object stateOf(Selection selection) {
    return passingStates == null ? selection.traceState : passingStates.get(selection);
  }

  /** Returns the stack's number. A non-blocking connect completes somewhere less telling. */
  long dialling(TcpSocket socket) {
    long stack = stacks.numberOfCurrent();
    subjectOf(socket).dialledAt = stack;
    return stack;
  }

  void established(TcpSocket socket) {
    long dialledAt = subjectOf(socket).dialledAt;
    if (dialledAt != 0) {
      connected(socket, Values.ROLE_DIALLED, dialledAt);
    } else {
      connected(socket, Values.ROLE_ACCEPTED, stacks.numberOfCurrent());
    }
  }

  /** Writes the digests of the last, unfinished blocks. */
  void finishStreams(TcpSocket socket) {
    synchronized (recorder) {
      subjectOf(socket).received.finish(recorder);
      subjectOf(socket).sent.finish(recorder);
    }
  }

  private void connected(TcpSocket socket, int role, long stack) {
    String endpoints = Text.endpoint(socket.local()) + " " + Text.endpoint(socket.peer());
    synchronized (recorder) {
      long id = subjectOf(socket).id;
      recorder.emit(
          recorder.note(RecordType.CONNECTED, id).add(role).add(stack).setText(endpoints));
    }
  }

  private static @Nullable TraceWriter createFile(Host host, Options options) {
    if (options.traceDir == null) {
      return null;
    }
    try {
      Path folder = Files.createDirectories(Path.of(options.traceDir));
      String stem = fileName(options.name) + "-" + Proc.pid();
      for (int namesakes = 0; ; namesakes++) {
        Path path = folder.resolve(stem + (namesakes == 0 ? "" : "-" + namesakes) + Layout.SUFFIX);
        try {
          return new TraceWriter(path, options.traceLimitBytes, host.memory());
        } catch (FileAlreadyExistsException samePid) {
          // In containers, every process may be pid 1.
        }
      }
    } catch (IOException | InvalidPathException failure) {
      host.log().log(
          Log.Level.WARN,
          "cannot record a trace in " + options.traceDir + ": " + Text.causeOf(failure));
      return null;
    }
  }

  private static String fileName(String name) {
    StringBuilder safe = new StringBuilder();
    for (int i = 0; i < Math.min(name.length(), MAX_NAME_IN_FILE_NAME); i++) {
      char c = name.charAt(i);
      boolean plain =
          c < 128 && (Character.isLetterOrDigit(c) || (i > 0 && (c == '.' || c == '-')));
      safe.append(plain ? c : '_');
    }
    return safe.toString();
  }
}
