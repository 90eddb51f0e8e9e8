package dev.shunt.it.bugs;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.neovisionaries.ws.client.WebSocket;
import com.neovisionaries.ws.client.WebSocketAdapter;
import com.neovisionaries.ws.client.WebSocketException;
import com.neovisionaries.ws.client.WebSocketFactory;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.InputStreamReader;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;

/** nv-websocket-client receives one text frame. */
public final class WebSocketGreeting {
  private static final String GREETING = "Hello from the other end of the loopback";
  private static final String KEY_HEADER = "Sec-WebSocket-Key: ";
  private static final String RFC_6455_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  private static final int FINAL_TEXT_FRAME = 0x81;

  private WebSocketGreeting() {}

  public static void main(String[] args) throws Exception {
    // The client's threads would otherwise keep the JVM alive.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, error) -> {
              error.printStackTrace();
              System.exit(1);
            });
    CompletableFuture<String> received = new CompletableFuture<>();
    new WebSocketFactory()
        .createSocket("ws://127.0.0.1:" + BlockingPeer.serve(WebSocketGreeting::greet))
        .addListener(
            new WebSocketAdapter() {
              @Override
              public void onTextMessage(WebSocket socket, String text) {
                received.complete(text);
              }

              @Override
              public void onError(WebSocket socket, WebSocketException cause) {
                received.completeExceptionally(cause);
              }
            })
        .connect();
    if (!received.get().equals(GREETING)) {
      throw new IllegalStateException("wrong greeting: " + received.get());
    }
    System.exit(0);
  }

  private static void greet(Socket client) throws Exception {
    String key = "";
    BufferedReader in =
        new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII));
    for (String line = in.readLine(); !line.isEmpty(); line = in.readLine()) {
      if (line.startsWith(KEY_HEADER)) {
        key = line.substring(KEY_HEADER.length());
      }
    }
    byte[] proof =
        MessageDigest.getInstance("SHA-1").digest((key + RFC_6455_GUID).getBytes(US_ASCII));
    ByteArrayOutputStream reply = new ByteArrayOutputStream();
    reply.write(
        ("HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                + ("Sec-WebSocket-Accept: " + Base64.getEncoder().encodeToString(proof))
                + "\r\n\r\n")
            .getBytes(US_ASCII));
    reply.write(FINAL_TEXT_FRAME);
    reply.write(GREETING.length());
    reply.write(GREETING.getBytes(US_ASCII));
    // In one write, so that only a fault can part the frame.
    reply.writeTo(client.getOutputStream());
  }
}
