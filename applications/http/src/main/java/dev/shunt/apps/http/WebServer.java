package dev.shunt.apps.http;

import java.net.URI;
import java.util.List;
import java.util.stream.Collectors;

/** A running server of the {@link Site}, with its plain address first. */
public record WebServer(List<URI> addresses, AutoCloseable stopper) {
  /** Starts the line of standard output that lists the addresses. */
  static final String ANNOUNCEMENT = "listening ";

  public static URI address(String scheme, int port) {
    return URI.create(scheme + "://" + Site.HOST + ":" + port);
  }

  /** Prints the addresses, and stops at the first input or at its end. */
  public void serveUntilInput() throws Exception {
    try (stopper) {
      System.out.println(
          addresses.stream().map(URI::toString).collect(Collectors.joining(" ", ANNOUNCEMENT, "")));
      System.in.read();
    }
  }
}
