package dev.shunt.core.trace;

import dev.shunt.core.Host;
import dev.shunt.core.Journal;
import dev.shunt.core.Kernel;
import dev.shunt.core.Layer;
import dev.shunt.core.Selection;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.format.Layout;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import dev.shunt.core.options.Options;
import dev.shunt.core.options.ProcessName;
import dev.shunt.core.os.Proc;
import dev.shunt.core.support.Attachment;
import dev.shunt.core.support.Log;
import dev.shunt.core.text.Text;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.file.InvalidPathException;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One process's trace: opens it, numbers its sockets and selectors, and writes its notes. */
public final class Tracer implements Journal {
  private static final Attachment<SocketSubject> SUBJECT = new Attachment<>();
  private static final Attachment<Call> CALL = new Attachment<>();

  final Recorder recorder;
  final SlowWaits slowWaits;
  final Senders senders;
  final boolean hasFile;

  /** TLS may be hooked for another's sake. */
  final boolean recordsPlaintext;

  private final Rounds rounds;

  private final Host host;
  private final Stacks stacks;
  private final Options options;
  private final long pid;

  /**
   * What it keeps of each socket and selector, if it records only for a while. Those have room for
   * one trace's state, and the JVM's own trace may need it.
   */
  private final @Nullable Map<Object, Object> passingStates;

  // Under the recorder's monitor.
  private long lastSubject;
  private String properties = "";
  private boolean attached;
  private boolean ended;

  /** The ports on which the JVM was listening when tracing began. */
  private final Set<Integer> servedPorts = new HashSet<>();

  /**
   * Trouble with the file costs a warning and the recording, never the application.
   *
   * @param printer where to print each call, if anywhere
   */
  public Tracer(Host host, Options options, @Nullable Log printer) throws IOException {
    this(host, options, printer, null);
  }

  /** One that records a part of the JVM's life, until {@link #end}. */
  public static Tracer passing(Host host, Options options) throws IOException {
    return new Tracer(host, options, null, new ConcurrentHashMap<>());
  }

  private Tracer(
      Host host,
      Options options,
      @Nullable Log printer,
      @Nullable Map<Object, Object> passingStates)
      throws IOException {
    this.options = options;
    this.passingStates = passingStates;
    this.host = host;
    this.pid = Proc.pid();
    this.recorder = new Recorder(printer, host.log(), options.payloadBytes);
    this.stacks = new Stacks(recorder);
    this.slowWaits = new SlowWaits(this, recorder, stacks, host);
    this.senders = new Senders(recorder, stacks);
    this.hasFile = options.traceDir != null;
    this.recordsPlaintext = options.plaintext;
    this.rounds = new Rounds(this, stacks, host);
  }

  /** Writes the first record, and returns the layer that writes the rest. */
  public Layer begin(SocketCalls next, String name, String agent, boolean attached)
      throws IOException {
    synchronized (recorder) {
      this.attached = attached;
      properties =
          ("name=" + Text.printable(name) + "\nagent=" + agent)
              + ("\njava=" + System.getProperty("java.version"))
              + ("\nboot=" + Proc.bootId() + "\nnetwork=" + Proc.networkNamespace())
              + ("\nmain=" + Text.printable(ProcessName.mainOf(System.getProperties())))
              + ("\nplaintext=" + options.plaintext + "\nthreads=" + rounds.seesThreads)
              + ("\nfaults=" + options.faults.size() + "\nrecording=" + System.nanoTime());
      openFile();
      recorder.emit(describeProcess(recorder.note(RecordType.PROCESS, 0), 0));
      for (TcpSocket socket : host.sockets().snapshot()) {
        if (!socket.isEstablished()) {
          servedPorts.add(socket.local().getPort());
        }
      }
    }
    for (TcpSocket socket : host.sockets().snapshot()) {
      subjectOf(socket);
    }
    return new TraceLayer(next, this, host);
  }

  /**
   * Calls that are still inside its layer go on unrecorded.
   *
   * @param detached whether what it has recorded goes on
   */
  public void end(boolean detached) {
    if (detached) {
      rounds.look(true);
    }
    synchronized (recorder) {
      for (TcpSocket socket : host.sockets().snapshot()) {
        finishStreams(socket);
      }
      if (lastSubject > 0 || detached) {
        recorder.emit(recorder.noteOfProcess(RecordType.ENDED).add(detached ? 1 : 0));
      }
      recorder.stop(Layout.Status.EXITED, null);
      ended = detached;
    }
  }

  /** Notes where every thread is and what each socket holds, in a JVM that was running already. */
  public void lookAround() {
    rounds.look(true);
    synchronized (recorder) {
      rounds.begin();
    }
  }

  /** False once its file has reached the limit, or has failed. */
  public boolean isRecording() {
    return recorder.isRecording();
  }

  TraceRecord describeProcess(TraceRecord note, int part) {
    Instant now = Instant.now();
    note.setText(properties + "\npart=" + part).add(pid);
    note.add(now.getEpochSecond() * 1_000_000_000 + now.getNano());
    return note.add(recorder.payloadLimit).add(attached || part > 0 ? 1 : 0);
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

  @Override
  public void lagging(TcpSocket socket, boolean behind) {
    long stack = stacks.numberOfCurrent();
    synchronized (recorder) {
      long id = subjectOf(socket).id;
      recorder.emit(recorder.note(RecordType.LAG, id).add(behind ? 1 : 0).add(stack));
    }
  }

  private void noteText(RecordType type, TcpSocket socket, String text) {
    synchronized (recorder) {
      long id = subjectOf(socket).id;
      recorder.emit(recorder.note(type, id).setText(text));
    }
  }

  SocketSubject subjectOf(TcpSocket socket) {
    SocketSubject known = knownSubjectOf(socket);
    return known != null ? known : introduce(socket);
  }

  /** The selector's one call, which it reuses. */
  Call callOf(Selection selection) {
    Call known = knownCallOf(selection);
    return known != null ? known : introduce(selection);
  }

  @Nullable SocketSubject knownSubjectOf(TcpSocket socket) {
    Object state = passingStates == null ? SUBJECT.find(socket) : passingStates.get(socket);
    return state instanceof SocketSubject known && known.recorder == recorder ? known : null;
  }

  @Nullable Call knownCallOf(Selection selection) {
    Object state = passingStates == null ? CALL.find(selection) : passingStates.get(selection);
    return state instanceof Call known && known.subject.recorder == recorder ? known : null;
  }

  /** Once it has ended, the socket's state belongs to the next recording. */
  private SocketSubject introduce(TcpSocket socket) {
    synchronized (recorder) {
      SocketSubject known = knownSubjectOf(socket);
      if (known != null) {
        return known;
      }
      SocketSubject subject = new SocketSubject(recorder, ++lastSubject);
      if (ended) {
        return subject;
      }
      if (passingStates == null) {
        SUBJECT.attach(socket, subject);
      } else {
        passingStates.put(socket, subject);
      }
      if (socket.isEstablished()) {
        connected(socket, Values.ROLE_FOUND, 0);
      }
      return subject;
    }
  }

  private Call introduce(Selection selection) {
    synchronized (recorder) {
      Call known = knownCallOf(selection);
      if (known != null) {
        return known;
      }
      Call call = new Call(new Subject(recorder, ++lastSubject));
      if (passingStates != null) {
        passingStates.put(selection, call);
      } else if (!ended) {
        CALL.attach(selection, call);
      }
      return call;
    }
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

  static String endpointsOf(TcpSocket socket) {
    return Text.endpoint(socket.local()) + " " + Text.endpoint(socket.peer());
  }

  private void connected(TcpSocket socket, int role, long stack) {
    String endpoints = endpointsOf(socket);
    boolean noDelay = role == Values.ROLE_FOUND && hasNoDelay(socket);
    synchronized (recorder) {
      SocketSubject subject = subjectOf(socket);
      subject.serves =
          socket.isAccepted()
              || (role == Values.ROLE_FOUND && servedPorts.contains(socket.local().getPort()));
      TraceRecord note = recorder.note(RecordType.CONNECTED, subject.id).add(role).add(stack);
      recorder.emit(note.add(subject.serves ? 1 : 0).add(noDelay ? 1 : 0).setText(endpoints));
      rounds.begin();
    }
  }

  private boolean hasNoDelay(TcpSocket socket) {
    try {
      Kernel kernel = host.kernel();
      return Boolean.TRUE.equals(
          kernel.getOption(socket, kernel.anyFamily(), StandardSocketOptions.TCP_NODELAY));
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }

  private void openFile() {
    try {
      if (options.traceDir != null) {
        recorder.open(new TraceFiles(host, options, options.traceDir), new Restatement(this, host));
      }
    } catch (IOException | InvalidPathException failure) {
      host.log().log(
          Log.Level.WARN,
          "cannot record a trace in " + options.traceDir + ": " + Text.causeOf(failure));
    }
  }
}
