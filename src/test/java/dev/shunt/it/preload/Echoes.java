package dev.shunt.it.preload;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** {@code server} prints its port and echoes one connection. {@code PORT} calls it until told. */
public final class Echoes {
  private static final int FIRST_ROUNDS = 500;

  private Echoes() {}

  public static void main(String[] arguments) throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    if (arguments[0].equals("server")) {
      try (ServerSocket listener = new ServerSocket(0, 1, loopback)) {
        System.out.println("port " + listener.getLocalPort());
        try (Socket socket = listener.accept()) {
          socket.getInputStream().transferTo(socket.getOutputStream());
        }
      }
      return;
    }
    try (Socket socket = new Socket(loopback, Integer.parseInt(arguments[0]))) {
      for (int round = 0; round <= FIRST_ROUNDS || System.in.available() == 0; round++) {
        socket.getOutputStream().write(round);
        if (socket.getInputStream().read() != round % 256) {
          throw new IOException("wrong byte in round " + round);
        }
        if (round == FIRST_ROUNDS) {
          System.out.println("talking");
        }
      }
    }
  }
}
