package dev.shunt.bench.work;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;

/** Round trips on the streams of a {@code java.net.Socket}. */
final class SocketEcho implements Conversation {
  @Override
  public void serve(Plan plan) throws IOException {
    try (ServerSocket listener = new ServerSocket()) {
      listener.bind(Rendezvous.ANY_PORT);
      Rendezvous.announce(plan, listener.getLocalPort());
      try (Socket socket = listener.accept()) {
        socket.setTcpNoDelay(true);
        InputStream in = socket.getInputStream();
        OutputStream out = socket.getOutputStream();
        byte[] message = new byte[plan.size()];
        while (in.readNBytes(message, 0, message.length) == message.length) {
          out.write(message);
        }
      }
    }
  }

  @Override
  public Measurement measure(Plan plan) throws IOException {
    int size = plan.size();
    try (Socket socket = new Socket()) {
      socket.connect(Rendezvous.serverAddress(plan));
      socket.setTcpNoDelay(true);
      InputStream in = socket.getInputStream();
      OutputStream out = socket.getOutputStream();
      Payload sent = new Payload(size);
      Payload expected = new Payload(size);
      byte[] reply = new byte[size];
      Meter meter = new Meter(plan, 1);
      do {
        sent.writeNext(out, size);
        if (in.readNBytes(reply, 0, size) < size) {
          throw Caller.closedEarly();
        }
        expected.check(reply);
      } while (meter.lap());
      return meter.measurement();
    }
  }
}
