package dev.shunt.core.request;

import java.util.List;

/** Cuts one connection's bytes into requests. One thread at a time calls it. */
public interface RequestParser {
  /** Makes one for each connection. */
  interface Factory {
    /** In mid-stream, the connection's start has been missed. */
    RequestParser open(boolean midStream);
  }

  /** Takes the client's next bytes, and returns the requests that they belong to. */
  List<LiveRequest> asked(byte[] bytes);

  /** Takes the server's. */
  void answered(byte[] bytes);
}
