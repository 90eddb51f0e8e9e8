package dev.shunt.it.bugs;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.shunt.it.program.Wire;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.security.KeyStore;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.java_websocket.WebSocket;
import org.java_websocket.WebSocketImpl;
import org.java_websocket.handshake.ClientHandshake;
import org.java_websocket.server.DefaultSSLWebSocketServerFactory;
import org.java_websocket.server.WebSocketServer;

/**
 * Java-WebSocket's server upgrades connections over TLS. The working directory must hold {@code
 * keys.p12}, with the password {@code secret}.
 */
public final class SecureUpgrade extends WebSocketServer {
  private static final int CONNECTIONS = 6;
  private static final String REQUEST =
      """
      GET / HTTP/1.1\r
      Host: localhost\r
      Upgrade: websocket\r
      Connection: Upgrade\r
      Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r
      Sec-WebSocket-Version: 13\r
      \r
      """;

  private final CompletableFuture<Integer> port = new CompletableFuture<>();
  private final BlockingQueue<SocketChannel> accepted = new LinkedBlockingQueue<>();

  private SecureUpgrade(SSLContext tls) {
    super(Wire.loopback(0), 1);
    setWebSocketFactory(
        new DefaultSSLWebSocketServerFactory(tls) {
          @Override
          public ByteChannel wrapChannel(SocketChannel channel, SelectionKey key)
              throws IOException {
            accepted.add(channel);
            return super.wrapChannel(channel, key);
          }
        });
  }

  public static void main(String[] args) throws Exception {
    // The client then ends its handshake with one record, not two.
    System.setProperty("jdk.tls.client.useCompatibilityMode", "false");
    SSLContext tls = tls();
    SecureUpgrade server = new SecureUpgrade(tls);
    server.start();
    try {
      // Which of the server's reads meets the end of the handshake is up to the scheduler.
      for (int connection = 0; connection < CONNECTIONS; connection++) {
        server.upgrade(tls);
      }
      System.exit(0);
    } catch (IOException failure) {
      System.out.println("no upgrade: " + failure);
      System.exit(1);
    }
  }

  private void upgrade(SSLContext tls) throws Exception {
    try (SSLSocket client =
        (SSLSocket)
            tls.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port.get())) {
      client.setTcpNoDelay(true);
      client.setSoTimeout(3000);
      client.startHandshake();
      // The request follows once the handshake has been read, so that only a fault can merge them.
      InputStream unread = accepted.take().socket().getInputStream();
      while (unread.available() > 0) {
        Thread.sleep(1);
      }
      client.getOutputStream().write(REQUEST.getBytes(US_ASCII));
      String status =
          new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII)).readLine();
      if (status == null || !status.contains(" 101 ")) {
        throw new IOException("the server answered " + status);
      }
    }
  }

  private static SSLContext tls() throws Exception {
    char[] password = "secret".toCharArray();
    KeyStore store = KeyStore.getInstance(new File("keys.p12"), password);
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, password);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return tls;
  }

  /**
   * Decodes on the selector's thread. Both releases forget a worker's reply if it comes just as
   * that thread finds nothing to send, which would fail a run without any fault.
   */
  @Override
  protected void queue(WebSocketImpl connection) throws InterruptedException {
    for (ByteBuffer received : connection.inQueue) {
      connection.decode(received);
    }
    // The worker only returns the spent buffer to its pool.
    super.queue(connection);
  }

  @Override
  public void onStart() {
    port.complete(getPort());
  }

  @Override
  public void onOpen(WebSocket connection, ClientHandshake handshake) {}

  @Override
  public void onMessage(WebSocket connection, String message) {}

  @Override
  public void onClose(WebSocket connection, int code, String reason, boolean remote) {}

  @Override
  public void onError(WebSocket connection, Exception error) {
    System.out.println("the server failed: " + error);
  }
}
