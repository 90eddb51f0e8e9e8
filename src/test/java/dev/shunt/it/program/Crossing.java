package dev.shunt.it.program;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/**
 * Connections that NAT or a proxy makes look like others. It needs a namespace of its own, with the
 * rules that lead them astray.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failure shows as a missing answer.
public final class Crossing {
  public static final int ROUNDS = 2_000;

  private static final int CLIENT_PORT = 40_000;

  private Crossing() {}

  public static void main(String[] args) throws IOException {
    switch (args[0]) {
      case "serve" -> serve();
      case "call" -> call(List.of(args).subList(1, args.length));
      case "proxy" -> proxy();
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  /** Each port echoes, but answers a question mark with its own letter. */
  private static void serve() throws IOException {
    for (int port : new int[] {8080, 8081}) {
      ServerSocket listener = new ServerSocket(port);
      Background.start(
          () -> {
            Socket socket = listener.accept();
            for (int b; (b = socket.getInputStream().read()) >= 0; ) {
              socket.getOutputStream().write(b == '?' ? 'A' + port - 8080 : b);
            }
          });
    }
    System.out.println("ready");
    Wire.awaitInputLine();
  }

  /** All say the same things in step, from one port, and only then ask who is there. */
  private static void call(List<String> endpoints) throws IOException {
    List<Socket> sockets = new ArrayList<>();
    for (String endpoint : endpoints) {
      String[] parts = endpoint.split(":", -1);
      Socket socket = new Socket();
      socket.setReuseAddress(true);
      socket.bind(Wire.loopback(CLIENT_PORT));
      socket.connect(new InetSocketAddress(parts[0], Integer.parseInt(parts[1])));
      socket.setSoTimeout(20_000);
      sockets.add(socket);
    }
    for (int round = 1; round <= ROUNDS; round++) {
      for (Socket socket : sockets) {
        socket.getOutputStream().write(round < ROUNDS ? 'x' : '?');
      }
      for (Socket socket : sockets) {
        int answer = socket.getInputStream().read();
        if (answer != 'x') {
          System.out.println((char) answer);
        }
      }
    }
  }

  /** Changes no byte, and dials from the client's port. Prints how many requests it has seen. */
  private static void proxy() throws IOException {
    ServerSocket listener = new ServerSocket(15001);
    System.out.println("ready");
    Socket client = listener.accept();
    Socket server = new Socket();
    server.bind(new InetSocketAddress("127.0.0.6", client.getPort()));
    server.connect(Wire.loopback(8080));
    Background.start(() -> server.getInputStream().transferTo(client.getOutputStream()));
    System.out.println("requests " + client.getInputStream().transferTo(server.getOutputStream()));
  }
}
