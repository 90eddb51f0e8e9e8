package dev.shunt.analysis.search;

import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.OwnCode;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a program has done since a hard fault struck one of its connections.
 *
 * @param loops whether it keeps reading after each timeout
 * @param waiter where the user's code waits, if that is not the thread that met the fault
 * @param lag null unless a late answer was read after the next request had been sent
 * @param leftOpen null unless the program has given the socket up without closing it
 */
public record Aftermath(
    StruckRead read,
    boolean loops,
    Fault.@Nullable Site waiter,
    @Nullable Lag lag,
    @Nullable LeftOpen leftOpen) {
  static final Aftermath NONE = new Aftermath(StruckRead.UNKNOWN, false, null, null, null);

  /** So many timeouts in a row are a loop, and so many are more than any program means to try. */
  private static final int LOOP = 10;

  private static final int ENDLESS_LOOP = 30;

  /**
   * A loop with a shorter timeout may look at the clock, and end within the time that a run gets.
   * This is what is left of 15 s when it is fired early.
   */
  private static final long LONG_TIMEOUT = 14_500_000_000L;

  private static final long RECENT = 2_000_000_000;

  /** A request has got an old answer. That lasts if later ones have too, up to the end. */
  public record Lag(Fault.Site reader, boolean lasts) {}

  /** The socket is replaced if the thread that met the fault has since dialled the same peer. */
  public record LeftOpen(Fault.Site opener, boolean replaced) {}

  /** Whether it may prove to be a failure although the run has ended by itself. */
  public boolean isSuspect() {
    return lag != null || leftOpen != null;
  }

  static Aftermath of(Trace trace) throws IOException {
    Reading reading = new Reading(trace);
    try (Events events = trace.events(Progress.SILENT)) {
      while (events.next()) {
        reading.accept(events.process(), events.socket(), events.record());
      }
    }
    return reading.struck == null ? NONE : reading.conclude(reading.struck);
  }

  private static final class Reading {
    private final Trace trace;
    private final Map<TracedSocket, Usage> usages = new HashMap<>();
    private final Waiters waiters = new Waiters();
    private @Nullable TracedSocket struck;
    private List<String> struckStack = List.of();
    private long struckThread;
    private long redialled;

    Reading(Trace trace) {
      this.trace = trace;
    }

    void accept(TracedProcess process, @Nullable TracedSocket socket, TraceRecord record) {
      waiters.accept(process, record);
      if (socket == null) {
        return;
      }
      if (record.type == RecordType.FAULT && record.value(Values.FAULT_ADDED) == 0) {
        struck = socket;
        struckStack = process.stack(record.value(Values.FAULT_STACK));
        struckThread = record.thread;
      } else if (record.type == RecordType.CONNECT
          && struck != null
          && struck.process() == process
          && struck.peer().equals(socket.peer())
          && usageOf(struck).witness == record.thread) {
        redialled = record.time;
      }
      usageOf(socket).accept(record, process, socket == struck);
    }

    Aftermath conclude(TracedSocket socket) {
      Usage usage = usageOf(socket);
      TracedProcess process = socket.process();
      boolean loops =
          socket.isClient()
              && usage.timeouts >= LOOP
              && trace.openedTime() - usage.lastTimeout < RECENT;
      Fault.Site waiter = waiterOf(socket, usage);
      return new Aftermath(
          readOf(socket, loops, waiter),
          loops,
          waiter,
          usage.oldAnswers == 0
              ? null
              : new Lag(
                  siteOf(process, usage.oldAnswerThread, process.stack(usage.oldAnswerStack)),
                  usage.oldAnswers > 1 && !usage.caughtUp),
          isGivenUp(socket, usage)
              ? new LeftOpen(
                  siteOf(process, struckThread, socket.stack()), redialled > usage.lastUse)
              : null);
    }

    private Fault.@Nullable Site waiterOf(TracedSocket socket, Usage usage) {
      OwnCode own = socket.process().ownCode();
      boolean readerAsked = usage.asker == 0 || usage.asker == struckThread;
      return readerAsked && own.isUsers(struckStack) && !usage.watched
          ? null
          : waiters
              .on(socket.process(), usage)
              .filter(site -> own.isUsers(site.stack()) || !own.isUsers(struckStack))
              .orElse(null);
    }

    private StruckRead readOf(TracedSocket socket, boolean loops, Fault.@Nullable Site waiter) {
      Usage own = usageOf(socket);
      TracedSocket other = socket.otherEnd();
      // A client that gives up frees the job, whatever its server's thread does.
      if (!socket.isClient() && other != null && isPending(usageOf(other).deadline)) {
        return isPending(usageOf(other).deadline - LONG_TIMEOUT)
            ? StruckRead.PATIENT_CLIENT
            : StruckRead.TIMED;
      }
      if (!loops) {
        return isPending(own.deadline)
            ? StruckRead.TIMED
            : own.deadline == Usage.FOREVER ? StruckRead.UNTIMED : StruckRead.UNKNOWN;
      }
      boolean isLong = own.lastLeft >= LONG_TIMEOUT;
      if (own.countsDown()
          || (isLong && waiter != null && waiter.stack().toString().contains(".parkNanos("))) {
        return StruckRead.TIMED;
      }
      return isLong
              && own.timeouts >= ENDLESS_LOOP
              && waiter == null
              && (own.asker == 0 || own.asker == own.timedOutThread)
          ? StruckRead.SWALLOWED
          : StruckRead.UNKNOWN;
    }

    /**
     * Of a process that was killed, or whose thread still waits, nobody knows whether it would
     * close.
     */
    private static boolean isGivenUp(TracedSocket socket, Usage usage) {
      return !usage.closed
          && usage.witness != 0
          && usage.deadline != Usage.FOREVER
          && socket.process().ending() == TracedProcess.Ending.EXITED;
    }

    private boolean isPending(long deadline) {
      return deadline != Usage.FOREVER && deadline > trace.openedTime();
    }

    private Usage usageOf(TracedSocket socket) {
      return usages.computeIfAbsent(socket, unknown -> new Usage());
    }

    private static Fault.Site siteOf(TracedProcess process, long thread, List<String> stack) {
      return new Fault.Site(process.name(), "", process.threadName(thread), stack);
    }
  }
}
