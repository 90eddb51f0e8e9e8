package dev.shunt.apps.incidents;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import io.grpc.InsecureServerCredentials;
import io.grpc.TlsServerCredentials;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/**
 * The servers that the others call, given a key store and its password. It prints each one's name
 * and port.
 */
public final class Peers {
  private static final long HASTY_MILLIS = 300;

  private Peers() {}

  public static void main(String[] arguments) throws Exception {
    Web web = new Web(Peers::serve);
    SslContextFactory.Server tls = new SslContextFactory.Server();
    tls.setKeyStorePath(arguments[0]);
    tls.setKeyStorePassword(arguments[1]);
    System.out.println("http " + web.listen(new ServerConnector(web.server)));
    System.out.println("https " + web.listen(new ServerConnector(web.server, tls)));

    web.server.start();
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(
        KeyStore.getInstance(new File(arguments[0]), arguments[1].toCharArray()),
        arguments[1].toCharArray());
    System.out.println("grpc " + Stock.serve(InsecureServerCredentials.create()));
    System.out.println(
        "grpcs "
            + Stock.serve(
                TlsServerCredentials.newBuilder().keyManager(keys.getKeyManagers()).build()));
    System.out.println("split " + serveInTwoWrites());
  }

  /** JDK 17's server writes an answer's head and its body apart, without TCP_NODELAY. */
  static int serveInTwoWrites() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 2);
          exchange.getResponseBody().write("ok".getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    return server.getAddress().getPort();
  }

  private static String serve(String path, Response response) throws IOException {
    if (path.equals("/half")) {
      response.getHeaders().put("Content-Length", 1000);
      Content.Sink.write(response, false, ByteBuffer.allocate(500));
    }
    if (path.startsWith("/gone")) {
      response.setStatus(404);
      response.getHeaders().put("Connection", "close");
    }
    if (path.equals("/hasty")) {
      EndPoint socket = response.getRequest().getConnectionMetaData().getConnection().getEndPoint();
      Request.addCompletionListener(
          response.getRequest(), failure -> socket.setIdleTimeout(HASTY_MILLIS));
    }
    return path.equals("/half") || path.equals("/silent") ? Web.forever() : "text";
  }
}
