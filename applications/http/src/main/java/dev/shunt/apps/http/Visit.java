package dev.shunt.apps.http;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/**
 * {@code HttpURLConnection|java.net.http COUNT FILE ADDRESS...}: at each address, asks for COUNT
 * greetings, downloads FILE and uploads it again, each on a connection of its own. What it gets and
 * sends is named {@code CLIENT-SCHEME.greetings}, {@code .download} and {@code .upload}.
 */
public final class Visit {
  /** Agents pair over a few calls, and the kernel could swallow a whole file before then. */
  private static final int GREETINGS_BEFORE_A_FILE = 5;

  private final Supplier<Client> clients;
  private final URI server;
  private final String name;

  private Visit(String client, URI server) {
    this.server = server;
    name = client + "-" + server.getScheme();
    clients =
        switch (client) {
          case "HttpURLConnection" -> UrlConnectionClient::new;
          case "java.net.http" -> JavaNetHttpClient::new;
          default -> throw new IllegalArgumentException("no client is named " + client);
        };
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    for (String address : List.of(arguments).subList(3, arguments.length)) {
      Visit visit = new Visit(arguments[0], URI.create(address));
      visit.greet(Integer.parseInt(arguments[1]));
      visit.upload(visit.download(arguments[2]));
    }
  }

  private void greet(int count) throws IOException, InterruptedException {
    try (Client client = clients.get();
        OutputStream greetings = Files.newOutputStream(Path.of(name + ".greetings"))) {
      greet(client, count, greetings);
    }
  }

  private void greet(Client client, int count, OutputStream greetings)
      throws IOException, InterruptedException {
    for (int i = 0; i < count; i++) {
      try (InputStream body = client.get(server.resolve(Site.GREETINGS + i))) {
        body.transferTo(greetings);
      }
    }
  }

  private Path download(String file) throws IOException, InterruptedException {
    Path copy = Path.of(name + ".download");
    try (Client client = clients.get()) {
      greet(client, GREETINGS_BEFORE_A_FILE, OutputStream.nullOutputStream());
      try (InputStream body = client.get(server.resolve(Site.FILES + file))) {
        Files.copy(body, copy);
      }
    }
    return copy;
  }

  private void upload(Path file) throws IOException, InterruptedException {
    try (Client client = clients.get()) {
      greet(client, GREETINGS_BEFORE_A_FILE, OutputStream.nullOutputStream());
      client.put(server.resolve(Site.UPLOADS + name + ".upload"), file);
    }
  }
}
