package dev.shunt.bench.work;

import java.io.EOFException;
import java.io.IOException;

/** The client's side of an echo: sends the next message, and checks every byte of the reply. */
final class Caller {
  private final int size;
  private final Payload sent;
  private final Pipe.Sink check;

  Caller(int size) {
    this.size = size;
    sent = new Payload(size);
    check = new Payload(size)::check;
  }

  void roundTrip(Pipe pipe) throws IOException {
    pipe.send(sent.next(size));
    if (!pipe.receive(size, check)) {
      throw closedEarly();
    }
  }

  /** Letting the server close first keeps TIME_WAIT from using up the client's ports. */
  static void awaitClose(Pipe pipe) throws IOException {
    if (pipe.receive(1, surplus -> {})) {
      throw new IOException("the server sent more than it was given");
    }
  }

  static EOFException closedEarly() {
    return new EOFException("the server closed before it replied");
  }
}
