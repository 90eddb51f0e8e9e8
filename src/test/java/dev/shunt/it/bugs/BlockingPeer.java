package dev.shunt.it.bugs;

import dev.shunt.it.program.Wire;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;

/** A correct peer, with a blocking socket and a thread of this JVM for each connection. */
final class BlockingPeer {
  private BlockingPeer() {}

  interface Conversation {
    void hold(Socket client) throws Exception;
  }

  /** Returns the port. A connection stays open until the client has closed it. */
  static int serve(Conversation conversation) throws IOException {
    ServerSocket listener = new ServerSocket();
    listener.bind(Wire.loopback(0));
    accept(listener, conversation);
    return listener.getLocalPort();
  }

  private static void accept(ServerSocket listener, Conversation conversation) {
    Thread peer =
        new Thread(
            () -> {
              try (Socket client = listener.accept()) {
                accept(listener, conversation);
                conversation.hold(client);
                client.getInputStream().readAllBytes();
              } catch (Exception e) {
                System.err.println("the peer gave up: " + e.getMessage());
              }
            },
            "peer");
    peer.setDaemon(true);
    peer.start();
  }
}
