package dev.shunt.it.bugs;

import dev.shunt.it.program.Wire;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;

/** A correct peer for one connection, on a blocking socket in a thread of this JVM. */
final class BlockingPeer {
  private BlockingPeer() {}

  interface Conversation {
    void hold(Socket client) throws Exception;
  }

  /** Returns the port. The connection stays open until the client has closed it. */
  static int serve(Conversation conversation) throws IOException {
    ServerSocket listener = new ServerSocket();
    listener.bind(Wire.loopback(0));
    Thread peer =
        new Thread(
            () -> {
              try (listener;
                  Socket client = listener.accept()) {
                conversation.hold(client);
                client.getInputStream().readAllBytes();
              } catch (Exception e) {
                System.err.println("the peer gave up: " + e.getMessage());
              }
            },
            "peer");
    peer.setDaemon(true);
    peer.start();
    return listener.getLocalPort();
  }
}
