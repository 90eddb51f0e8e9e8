package dev.shunt.apps.http;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;

/** {@link HttpClient}, which has a selector thread and a pool of workers. */
final class JavaNetHttpClient implements Client {
  private final HttpClient client = HttpClient.newHttpClient();

  @Override
  public InputStream get(URI uri) throws IOException, InterruptedException {
    HttpResponse<InputStream> response =
        client.send(HttpRequest.newBuilder(uri).build(), BodyHandlers.ofInputStream());
    Client.requireStatus(uri, HttpURLConnection.HTTP_OK, response.statusCode());
    return response.body();
  }

  @Override
  public void put(URI uri, Path file) throws IOException, InterruptedException {
    HttpRequest request = HttpRequest.newBuilder(uri).PUT(BodyPublishers.ofFile(file)).build();
    int status = client.send(request, BodyHandlers.discarding()).statusCode();
    Client.requireStatus(uri, HttpURLConnection.HTTP_NO_CONTENT, status);
  }

  /** JDK 17's client cannot be closed, but its connections are its own anyway. */
  @Override
  public void close() {}
}
