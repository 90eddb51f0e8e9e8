package dev.shunt.it.bugs;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.URLConnection;

/**
 * Fetches a page with {@code HttpURLConnection}. An argument is the read timeout in milliseconds.
 */
public final class UrlFetch {
  private UrlFetch() {}

  public static void main(String[] args) throws Exception {
    URI page = URI.create("http://127.0.0.1:" + BlockingPeer.serve(UrlFetch::answer) + "/");
    URLConnection connection = page.toURL().openConnection(Proxy.NO_PROXY);
    if (args.length > 0) {
      connection.setReadTimeout(Integer.parseInt(args[0]));
    }
    System.out.println(new String(connection.getInputStream().readAllBytes(), US_ASCII));
  }

  private static void answer(Socket client) throws Exception {
    new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII))
        .lines()
        .takeWhile(line -> !line.isEmpty())
        .forEach(System.out::println);
    client
        .getOutputStream()
        .write("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello".getBytes(US_ASCII));
  }
}
