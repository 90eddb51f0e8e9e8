package dev.shunt.core.perturb;

import dev.shunt.core.Buffers;
import dev.shunt.core.Layer;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.request.Follower;
import dev.shunt.core.request.RequestParser;
import dev.shunt.core.request.SentRequests;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Lies beneath the plans, and follows the requests of the connections that this JVM dials. */
final class RequestTap extends Layer {
  final SentRequests sent = new SentRequests();
  private volatile RequestParser.@Nullable Factory parsers;

  RequestTap(SocketCalls next) {
    super(next);
  }

  void begin(RequestParser.Factory factory) {
    parsers = factory;
  }

  /** Null unless the connection is followed. Only the thread that connects or writes may call. */
  @Nullable Follower followerOf(Enrolment enrolment, TcpSocket socket, Directory directory) {
    RequestParser.Factory factory = parsers;
    if (enrolment.follower == null
        && factory != null
        && !enrolment.isBuildTools
        && !directory.serves(socket)) {
      enrolment.follower = new Follower(factory, sent, socket, socket.isEstablished());
    }
    return enrolment.follower;
  }

  @Override
  public long read(TcpSocket socket, Buffers into, long offset, long length) throws IOException {
    long count = next.read(socket, into, offset, length);
    Follower follower = known(socket);
    if (follower != null && count > 0) {
      follower.received(into, offset, count);
    }
    return count;
  }

  @Override
  public boolean plaintext(TcpSocket socket, boolean isSent, byte[] bytes) throws IOException {
    if (!next.plaintext(socket, isSent, bytes)) {
      return false;
    }
    Follower follower = known(socket);
    if (follower != null && !isSent) {
      follower.receivedPlaintext(bytes);
    }
    return true;
  }

  private static @Nullable Follower known(TcpSocket socket) {
    Enrolment enrolment = Enrolment.find(socket);
    return enrolment == null ? null : enrolment.follower;
  }
}
