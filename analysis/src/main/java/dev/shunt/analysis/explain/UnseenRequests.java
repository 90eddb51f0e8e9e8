package dev.shunt.analysis.explain;

import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.protocol.Protocol;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds stalls whose requests are not on record, by where their threads are. */
final class UnseenRequests {
  private final Standstill now;
  private final LastWords lastWords;
  private final Findings findings;

  UnseenRequests(Standstill now, LastWords lastWords, Findings findings) {
    this.now = now;
    this.lastWords = lastWords;
    this.findings = findings;
  }

  /**
   * @param threads those that no request on record accounts for
   */
  List<Stall> find(Collection<Sighting> threads) {
    List<Stall> stalls = new ArrayList<>();
    for (End end : now.ends) {
      Wait wait =
          end.isUntouched() && end.socket.isClient() && !findings.explains(end)
              ? now.input(end)
              : null;
      if (wait != null && wait.holdsThread() && !end.receivesMoreLater()) {
        findReader(end, wait, stalls);
      }
    }
    for (Sighting seen : threads) {
      if (findings.explains(seen.actor())
          || seen.stack().isInWaitingCommand()
          || (now.age(seen) >= (seen.isOlder() ? Moment.PATIENCE : Habits.LONG)
              && findCaller(seen, stalls))) {
        continue;
      }
      if (seen.work().isOlder()
          && seen.stack().isServing()
          && now.age(seen.actor().process(), seen.work().since()) >= Moment.PATIENCE) {
        List<End> owed =
            openEnds(seen, false)
                .filter(
                    end ->
                        end.isUntouched()
                            && (seen.stack().isServingAside() || now.input(end) == null))
                .toList();
        stalls.add(
            stall(
                seen.actor(),
                seen.stack(),
                true,
                seen.work().since(),
                owed.size() == 1 ? owed.get(0) : null,
                true));
      }
    }
    return stalls;
  }

  /**
   * Code that reads a socket itself may be listening, unless it has a request to serve, or is the
   * main thread and spoke last.
   */
  private void findReader(End end, Wait wait, List<Stall> stalls) {
    Stack stack = now.stackOf(wait);
    if (stack.hasLine()
        && !stack.isInWaitingCommand()
        && (stack.isInLibrary()
            || stack.isServing()
            || (wait.actor().isMain() && lastWords.unansweredSince(end).isPresent()))
        && now.age(end.process(), end.socket.connectedTime()) >= Moment.PATIENCE) {
      stalls.add(stall(wait.actor(), stack, false, end.socket.connectedTime(), end, false));
    }
  }

  /** A future may stand for anything, so it needs a connection that has had no answer. */
  private boolean findCaller(Sighting seen, List<Stall> stalls) {
    if (!seen.awaitsAnswer()) {
      return false;
    }
    Set<Protocol> protocols = seen.stack().awaitedProtocols();
    List<End> possible = openEnds(seen, true).filter(end -> mayCarry(end, protocols)).toList();
    List<End> unanswered =
        possible.stream()
            .filter(end -> seen.isOlder() && lastWords.unansweredSince(end).isPresent())
            .toList();
    if (protocols.isEmpty() && (unanswered.isEmpty() || mayBeIdle(seen))) {
      return false;
    }
    List<End> likely = unanswered.isEmpty() ? possible : unanswered;
    End end =
        !seen.isOlder()
            ? likely.stream()
                .min(Comparator.comparingLong(each -> Math.abs(each.lastProgress() - seen.since())))
                .orElse(null)
            : likely.stream().map(each -> each.socket.peer()).distinct().count() == 1
                ? likely.get(0)
                : null;
    if (end != null ? !findings.explains(end) : likely.stream().noneMatch(findings::explains)) {
      Stall stall = stall(seen.actor(), seen.stack(), false, seen.since(), end, true);
      stall.isOlder &= seen.isOlder();
      stalls.add(stall);
    }
    return true;
  }

  /**
   * A program may wait for ever on a future, and an idle channel of gRPC has often spoken last, to
   * acknowledge a ping.
   */
  private static boolean mayBeIdle(Sighting seen) {
    return !seen.stack().isServing()
        && !seen.stack().isInLibrary()
        && seen.actor().process().threadNames().stream().anyMatch(name -> name.startsWith("grpc-"));
  }

  /** Another thread reads it, and what it has open is not known. */
  private boolean mayCarry(End end, Set<Protocol> protocols) {
    Protocol protocol = now.run.conversationOf(end).protocol();
    Wait reader = now.input(end);
    return (reader == null || !reader.holdsThread() || !now.stackOf(reader).hasLine())
        && (protocol == null
            || (protocols.contains(protocol)
                && (end.socket.role() == TracedSocket.Role.FOUND
                    || now.run.conversationOf(end).hasPassedPayload())));
  }

  private Stream<End> openEnds(Sighting seen, boolean clients) {
    return now.ends.stream()
        .filter(
            end ->
                end.process() == seen.actor().process()
                    && end.isOpen()
                    && end.socket.isClient() == clients);
  }

  private Stall stall(
      Actor thread,
      Stack stack,
      boolean inbound,
      long seenSince,
      @Nullable End end,
      boolean guessed) {
    OptionalLong asked =
        end == null || inbound || guessed ? OptionalLong.empty() : lastWords.unansweredSince(end);
    long since = Math.min(seenSince, asked.orElse(seenSince));
    Stall stall = new Stall(thread.process(), inbound, since, now.age(thread.process(), since));
    stall.thread = thread;
    stall.stack = stack;
    stall.end = end;
    stall.isEndGuessed = guessed;
    stall.isOlder = true;
    return stall;
  }
}
