package dev.shunt.apps.incidents;

import java.io.IOException;
import java.util.concurrent.locks.LockSupport;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;

/** Jetty on loopback, with a handler that may block. */
final class Web extends Handler.Abstract {
  static final String HOST = "127.0.0.1";

  /** Returns the body. */
  interface Pages {
    String serve(String path, Response response) throws Exception;
  }

  final Server server = new Server();
  private final Pages pages;

  Web(Pages pages) {
    this.pages = pages;
    server.setHandler(this);
  }

  /** Returns the port. */
  int listen(ServerConnector connector) throws IOException {
    connector.setHost(HOST);
    connector.setIdleTimeout(0);
    connector.open();
    server.addConnector(connector);
    return connector.getLocalPort();
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws Exception {
    Content.Sink.write(
        response, true, pages.serve(Request.getPathInContext(request), response), callback);
    return true;
  }

  static String forever() {
    while (true) {
      LockSupport.park();
    }
  }
}
