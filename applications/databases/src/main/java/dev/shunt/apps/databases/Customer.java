package dev.shunt.apps.databases;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * {@code PORT COMMAND} asks the {@link Bank} for some balances over HTTP, and then sends the
 * command. {@code PORT} alone does so on its line port, but leaves out the last line's end.
 */
public final class Customer {
  private static final int BALANCES = 20;

  private Customer() {}

  public static void main(String[] arguments) throws Exception {
    if (arguments.length == 1) {
      sendLines(new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0])));
      return;
    }
    String bank = "http://" + Database.HOST + ":" + arguments[0] + "/";
    for (int i = 0; i < BALANCES; i++) {
      get(bank + "balance");
    }
    get(bank + arguments[1]);
  }

  private static void get(String address) throws IOException {
    URI.create(address).toURL().openConnection(Proxy.NO_PROXY).getInputStream().close();
  }

  private static void sendLines(Socket socket) throws IOException, InterruptedException {
    BlockingQueue<String> answers = new LinkedBlockingQueue<>();
    BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    new Thread(() -> in.lines().forEach(answers::add), "reader").start();
    for (int i = 0; i <= BALANCES; i++) {
      socket.getOutputStream().write((i < BALANCES ? "balance\n" : "balance").getBytes(UTF_8));
      answers.take();
    }
  }
}
