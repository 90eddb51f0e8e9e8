package dev.shunt.analysis.request;

import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.model.TracedSocket.Role;
import dev.shunt.analysis.protocol.Decoder;
import dev.shunt.analysis.protocol.Direction;
import dev.shunt.analysis.protocol.Exchange;
import dev.shunt.analysis.protocol.Exchange.Pace;
import dev.shunt.analysis.protocol.Protocol;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs a decoder on one end's bytes, and gives what it finds the times and threads of their calls.
 */
final class Decoding implements Decoder.Transcript {
  private static final int MAX_OPEN = 50_000;
  private static final int MAX_NAME = 4096;

  private final Conversation conversation;
  private final Protocol protocol;
  private final Decoder decoder;
  private final Set<Request> open = new LinkedHashSet<>();

  /** Those for which the client has yet to begin a read. */
  private final Set<Request> unheard = new LinkedHashSet<>();

  /** The answers that nobody has asked for, while they last. */
  private final Set<Request> notices = new LinkedHashSet<>();

  private @Nullable Move move;
  private boolean stopped;

  /** When the client was last known to be in a read. */
  private long listenedUntil;

  private boolean inRead;

  Decoding(Conversation conversation, Protocol protocol, ByteBuffer first) {
    this.conversation = conversation;
    this.protocol = protocol;
    this.decoder = protocol.decoder(first, this);
  }

  Collection<Request> open() {
    return open;
  }

  /** Returns false if the stream cannot be followed any further. */
  boolean take(Move next) {
    if (stopped) {
      return true;
    }
    move = next;
    try {
      decoder.next(next.direction(), ByteBuffer.wrap(next.stored()), next.offset());
      return next.isWhole();
    } catch (Trouble ofTheListener) {
      throw ofTheListener;
    } catch (RuntimeException | LinkageError undecodable) {
      return false;
    }
  }

  void listen(TraceRecord call, boolean blocks) {
    inRead = call.phase == Phase.ENTER || call.insideRepeat;
    listenedUntil = Math.max(call.time, call.lastRepeatTime);
    for (Iterator<Request> waiting = unheard.iterator(); waiting.hasNext(); ) {
      Request request = waiting.next();
      request.waitingSince =
          Math.min(request.waitingSince, Math.max(request.askedTime, call.time - call.duration));
      request.held |= blocks && call.thread == request.thread;
      // A timed read first tries without waiting.
      if (blocks || conversation.isAlwaysWaiting()) {
        waiting.remove();
      } else {
        break;
      }
    }
  }

  void answersEnded(long time, boolean orderly) {
    Move last = move;
    if (orderly && last != null && !stopped) {
      move = last.returned(time, time, last.offset());
      try {
        decoder.answersEnded();
      } catch (Trouble ofTheListener) {
        throw ofTheListener;
      } catch (RuntimeException undecodable) {
        // It ends here in any case.
      }
    }
    stop(time);
  }

  /** The open requests end unfinished, and stay to be looked at. */
  void stop(long time) {
    if (stopped) {
      return;
    }
    stopped = true;
    long until = inRead || conversation.isAlwaysWaiting() ? time : Math.min(time, listenedUntil);
    for (Request request : open) {
      conclude(request, Math.max(request.lastMove, until), false);
    }
    notices.forEach(conversation::end);
  }

  /** Returns the one open request, which can go on as a turn. Of several, none can be followed. */
  @Nullable Request handOver() {
    Request only = open.size() == 1 ? open.iterator().next() : null;
    open.remove(only);
    forget();
    return only;
  }

  void forget() {
    if (!stopped) {
      open.forEach(conversation::end);
      notices.forEach(conversation::end);
    }
  }

  @Override
  public Exchange ask(long offset) {
    if (open.size() >= MAX_OPEN) {
      throw new IllegalStateException("too many open requests");
    }
    Move first = Objects.requireNonNull(move);
    Request request = conversation.begin(first, Exchange.Role.WORK);
    request.protocol = protocol;
    request.head = first.headFrom(offset);
    open.add(request);
    return new Entry(request);
  }

  @Override
  public Exchange announce(String name) {
    Request notice = conversation.begin(Objects.requireNonNull(move), Exchange.Role.NOTICE);
    notice.protocol = protocol;
    notice.rawName = name;
    notices.add(notice);
    return new Entry(notice);
  }

  @Override
  public boolean wantsContent() {
    return conversation.all.listener.wantsContent();
  }

  private void conclude(Request request, long time, boolean finished) {
    request.timed = request.role != Exchange.Role.NOTICE && request.waitingSince != Request.NOT_YET;
    request.finished = finished;
    request.endTime = time;
    request.nanos = Math.max(0, time - request.waitingSince);
    conversation.end(request);
  }

  /** A request as its decoder knows it. What comes after its end is passed over. */
  private final class Entry implements Exchange {
    private final Request request;
    private boolean over;

    Entry(Request request) {
      this.request = request;
    }

    @Override
    public void name(Protocol own, String name) {
      request.protocol = own;
      request.rawName = name.length() > MAX_NAME ? name.substring(0, MAX_NAME) : name;
    }

    @Override
    public void role(Role role) {
      request.role = role;
    }

    @Override
    public void pace(Pace pace) {
      request.pace = pace;
    }

    @Override
    public void took(Direction direction, long count) {
      if (over) {
        return;
      }
      if (direction == Direction.TO_CLIENT) {
        conversation.answer(request, Objects.requireNonNull(move), count);
        return;
      }
      conversation.extend(request, Objects.requireNonNull(move), count);
      if (conversation.socket.isClient()) {
        unheard.add(request);
      }
    }

    @Override
    public void said(Direction direction, ByteBuffer bytes, long offset) {
      if (!over && wantsContent()) {
        conversation.all.listener.content(
            request, direction, bytes.duplicate(), bytes.remaining(), offset, true);
      }
    }

    @Override
    public void meant(Direction direction, String text, long offset) {
      if (!over && wantsContent()) {
        conversation.all.listener.content(
            request,
            direction,
            ByteBuffer.wrap(text.getBytes(StandardCharsets.ISO_8859_1)),
            text.length(),
            offset,
            false);
      }
    }

    @Override
    public void asked() {
      request.whole = true;
      if (!request.isAnswered()) {
        took(Direction.TO_SERVER, 0);
      }
    }

    @Override
    public void answered(String status, boolean failed) {
      end(status, failed, true);
    }

    @Override
    public void abandoned(String status, boolean byServer) {
      request.refused = byServer && !over;
      end(status, true, false);
    }

    private void end(String status, boolean failed, boolean finished) {
      if (!over) {
        over = true;
        request.status =
            status.length() > Request.HEAD_BYTES ? status.substring(0, Request.HEAD_BYTES) : status;
        request.failed = failed;
        open.remove(request);
        unheard.remove(request);
        notices.remove(request);
        conclude(
            request, Math.max(request.lastMove, Objects.requireNonNull(move).time()), finished);
      }
    }
  }
}
