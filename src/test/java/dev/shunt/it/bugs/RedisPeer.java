package dev.shunt.it.bugs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;

/** A Redis in which GET of a key gives "value of KEY", and all else gives OK. */
final class RedisPeer {
  private RedisPeer() {}

  /** Returns the port. */
  static int serve() throws IOException {
    return BlockingPeer.serve(RedisPeer::answer);
  }

  private static void answer(Socket client) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String[] words = new String[Integer.parseInt(line.substring(1))];
      for (int i = 0; i < words.length; i++) {
        in.readLine();
        words[i] = in.readLine();
      }
      String value = "value of " + words[words.length - 1];
      String answer = words[0].equals("GET") ? "$" + value.length() + "\r\n" + value : "+OK";
      client.getOutputStream().write((answer + "\r\n").getBytes(UTF_8));
    }
  }
}
