package dev.shunt.bench.work;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** One end of a {@link Transport}. Each is used in the way that suits it best. */
interface Pipe extends Closeable {
  /** Is lent bytes, which may lie in the transport's own memory. */
  interface Sink {
    void accept(ByteBuffer bytes) throws IOException;
  }

  /** Sends all of the buffer's remaining bytes. */
  void send(ByteBuffer message) throws IOException;

  /** Waits for the next message, which has this length. False once the peer has finished. */
  boolean receive(int length, Sink sink) throws IOException;

  /** Waits for any part of a stream of messages. False once the peer has finished. */
  boolean receiveSome(Sink sink) throws IOException;

  /** Tells the peer that nothing more will be sent. */
  void finish() throws IOException;
}
