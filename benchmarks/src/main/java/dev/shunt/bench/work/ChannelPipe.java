package dev.shunt.bench.work;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** A socket, read into a direct buffer. One that does not block is polled. */
class ChannelPipe implements Pipe {
  private static final int STREAM_READ_BYTES = 64 * 1024;

  final SocketChannel channel;
  private final ByteBuffer received;

  ChannelPipe(SocketChannel channel, Plan plan) {
    this(channel, ByteBuffer.allocateDirect(longestPiece(plan)));
  }

  ChannelPipe(SocketChannel channel, ByteBuffer received) {
    this.channel = channel;
    this.received = received;
  }

  static int longestPiece(Plan plan) {
    return Math.max(STREAM_READ_BYTES, plan.size());
  }

  int read(ByteBuffer target) throws IOException {
    return channel.read(target);
  }

  /** Called after a short write. */
  void awaitRoom() throws IOException {}

  @Override
  public void send(ByteBuffer message) throws IOException {
    channel.write(message);
    while (message.hasRemaining()) {
      awaitRoom();
      channel.write(message);
    }
  }

  @Override
  public boolean receive(int length, Sink sink) throws IOException {
    received.clear().limit(length);
    do {
      if (read(received) < 0) {
        return false;
      }
    } while (received.hasRemaining());
    sink.accept(received.flip());
    return true;
  }

  @Override
  public boolean receiveSome(Sink sink) throws IOException {
    if (read(received.clear()) < 0) {
      return false;
    }
    sink.accept(received.flip());
    return true;
  }

  @Override
  public void finish() throws IOException {
    channel.shutdownOutput();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
