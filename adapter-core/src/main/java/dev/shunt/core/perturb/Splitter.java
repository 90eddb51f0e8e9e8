package dev.shunt.core.perturb;

import dev.shunt.core.Buffers;
import dev.shunt.core.FileSource;
import dev.shunt.core.Host;
import dev.shunt.core.Journal;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.tcp.Nagle;
import dev.shunt.core.tcp.WholeWrite;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Runs one socket's gathers and scatters as single calls, with results that the kernel could give.
 */
final class Splitter {
  /** Otherwise each piece but the first would wait for the peer's delayed ACK. */
  final Nagle nagle;

  private final SocketCalls below;
  private final Host host;
  private final TcpSocket socket;

  /** Under this monitor, which a split gather holds throughout. */
  private int transfers;

  private @Nullable IOException deferredReadError;

  Splitter(SocketCalls below, Host host, TcpSocket socket) {
    this.below = below;
    this.host = host;
    this.socket = socket;
    this.nagle = new Nagle(below, host.kernel().anyFamily(), socket);
  }

  long read(Buffers into, long offset, long length) throws IOException {
    IOException deferred = deferredReadError;
    if (deferred != null) {
      deferredReadError = null;
      throw deferred;
    }
    if (!into.isVector()) {
      return below.read(socket, into, offset, length);
    }
    long done = 0;
    try {
      // A later piece is read only when bytes are there, so it cannot block.
      while (done < length && (done == 0 || below.available(socket) > 0)) {
        long asked = Math.min(length - done, into.contiguousAt(offset + done));
        long ringBytes = into.ringBytes();
        long count = below.read(socket, into, offset + done, asked);
        notePiece(asked, count, into.ringBytes() - ringBytes);
        if (count < asked) {
          return total(done, count);
        }
        done += count;
      }
    } catch (IOException error) {
      if (done == 0) {
        throw error;
      }
      deferredReadError = error;
    }
    return done;
  }

  /** Waits {@code pauseNanos} between pieces, so that the peer gets to see them apart. */
  long write(Buffers from, long offset, long length, long pauseNanos) throws IOException {
    socket.throwDeferredError();
    if (from.isVector()) {
      synchronized (this) {
        // The JDK's lock keeps other writes out, but before JDK 25 not a file transfer.
        if (transfers == 0) {
          return writePieces(from, offset, length, pauseNanos);
        }
      }
    }
    return below.write(socket, from, offset, length);
  }

  long transfer(FileSource file, long position, long length) throws IOException {
    synchronized (this) {
      transfers++;
    }
    try {
      return below.transfer(socket, file, position, length);
    } finally {
      synchronized (this) {
        transfers--;
      }
    }
  }

  private long writePieces(Buffers from, long offset, long length, long pauseNanos)
      throws IOException {
    if (length > from.contiguousAt(offset)) {
      nagle.suspend();
    }
    boolean blocking = socket.isBlocking();
    long done = 0;
    try {
      while (done < length) {
        if (done > 0) {
          Pause.forNanos(pauseNanos);
        }
        long asked = Math.min(length - done, from.contiguousAt(offset + done));
        long ringBytes = from.ringBytes();
        long count =
            blocking
                ? WholeWrite.send(below, socket, from, offset + done, asked)
                : below.write(socket, from, offset + done, asked);
        notePiece(asked, count, from.ringBytes() - ringBytes);
        if (count < asked) {
          return total(done, count);
        }
        done += count;
      }
    } catch (IOException error) {
      if (done == 0) {
        throw error;
      }
      socket.deferError(error);
    }
    return done;
  }

  /** After any progress, the count stands in place of a status. */
  private static long total(long done, long last) {
    return done > 0 ? done + Math.max(0, last) : last;
  }

  private void notePiece(long length, long result, long ringBytes) {
    Journal journal = host.journal();
    if (journal != null) {
      journal.piece(socket, length, result, ringBytes);
    }
  }
}
