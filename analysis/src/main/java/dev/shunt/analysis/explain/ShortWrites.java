package dev.shunt.analysis.explain;

import dev.shunt.core.SocketCalls;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds a write that fell short, whose sender then waits to read as if it had sent all. */
final class ShortWrites {
  private ShortWrites() {}

  static void find(Standstill now, Findings findings) {
    for (End end : now.ends) {
      Call write = forgotten(end);
      if (write != null
          && !findings.explains(end)
          && now.output(end) == null
          && (now.starves(end) ? now.isStuck(end, write.time()) : readOn(end, write))) {
        Wait wait = now.input(end);
        Call last = end.lastRead;
        findings.add(
            Finding.Kind.SHORT_WRITE,
            end.owner()
                + " never sent the last "
                + Words.bytes(write.length() - write.result())
                + " of a write on "
                + end.label()
                + ".",
            wait != null
                ? List.of(Words.waiting(wait, end))
                : last != null ? List.of(Words.did(last)) : List.of(),
            write.time(),
            List.of(end));
      }
    }
  }

  /** The end's last write of all, if it fell short and no room was awaited afterwards. */
  static @Nullable Call forgotten(End end) {
    return end.isOnRecord() && end.socket.sent().bytes() == end.sent ? end.shortWrite : null;
  }

  /** Whether it then met an error, the end of the stream or a timeout, and closed. */
  private static boolean readOn(End end, Call write) {
    Call read = end.lastRead;
    return read != null
        && read.time() > write.time()
        && read.result() < 0
        && (end.close != null || !end.isLive())
        && (read.result() != SocketCalls.WOULD_BLOCK || end.waitExpired);
  }
}
