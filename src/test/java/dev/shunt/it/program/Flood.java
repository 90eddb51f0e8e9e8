package dev.shunt.it.program;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Sends to itself as fast as it can, until it is killed. */
public final class Flood {
  private Flood() {}

  public static void main(String[] args) throws IOException {
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort());
        Socket server = listener.accept()) {
      byte[] bytes = new byte[30_000];
      for (long round = 0; ; round++) {
        client.getOutputStream().write(bytes);
        server.getInputStream().readNBytes(bytes, 0, bytes.length);
        if (round == 100) {
          System.out.println("flowing");
        }
      }
    }
  }
}
