package dev.shunt.apps.http;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;

/** An HTTP client that keeps its connection alive. Once it is closed, no other uses that one. */
interface Client extends AutoCloseable {
  /** Returns the body of a 200 response. */
  InputStream get(URI uri) throws IOException, InterruptedException;

  /** Sends a file, and requires a 204 response. */
  void put(URI uri, Path file) throws IOException, InterruptedException;

  @Override
  void close() throws IOException;

  static void requireStatus(URI uri, int expected, int actual) throws IOException {
    if (actual != expected) {
      throw new IOException(uri + " answered " + actual + ", not " + expected);
    }
  }
}
