package dev.shunt.apps.http;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** {@link HttpURLConnection}, which blocks on a {@code java.net.Socket}. */
final class UrlConnectionClient implements Client {
  private @Nullable URI latest;

  @Override
  public InputStream get(URI uri) throws IOException {
    HttpURLConnection request = open(uri);
    Client.requireStatus(uri, HttpURLConnection.HTTP_OK, request.getResponseCode());
    return request.getInputStream();
  }

  @Override
  public void put(URI uri, Path file) throws IOException {
    HttpURLConnection request = open(uri);
    request.setRequestMethod("PUT");
    request.setDoOutput(true);
    request.setFixedLengthStreamingMode(Files.size(file));
    try (OutputStream body = request.getOutputStream()) {
      Files.copy(file, body);
    }
    Client.requireStatus(uri, HttpURLConnection.HTTP_NO_CONTENT, request.getResponseCode());
  }

  private HttpURLConnection open(URI uri) throws IOException {
    latest = uri;
    return (HttpURLConnection) uri.toURL().openConnection();
  }

  /** Takes the idle connection from the JDK's cache, since only one in use can be closed. */
  @Override
  public void close() throws IOException {
    if (latest != null) {
      HttpURLConnection unsent = open(latest);
      unsent.connect();
      unsent.disconnect();
    }
  }
}
