package dev.shunt.it.bugs;

import dev.shunt.it.program.Wire;
import dev.shunt.it.scenario.Payload;
import java.nio.ByteBuffer;
import org.eclipse.jetty.client.AsyncRequestContent;
import org.eclipse.jetty.client.BytesRequestContent;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;

/** Jetty's server echoes what Jetty's client posts: bodies of a known length, and chunked ones. */
public final class JettyEcho {
  static final int ROUNDS = 20;

  private JettyEcho() {}

  public static void main(String[] args) throws Exception {
    Server server = new Server(Wire.loopback(0));
    server.setHandler(
        new Handler.Abstract() {
          @Override
          public boolean handle(Request request, Response response, Callback done) {
            Content.copy(request, response, done);
            return true;
          }
        });
    HttpClient client = new HttpClient();
    try {
      server.start();
      client.start();
      for (int round = 0; round < ROUNDS; round++) {
        int size = 1 + 100 * round * round;
        byte[] body = Payload.bytes(size);
        var content = round % 2 == 0 ? new BytesRequestContent(body) : chunked(body);
        Payload.check(client.POST(server.getURI()).body(content).send().getContent(), size);
      }
      System.out.println("echoed " + ROUNDS);
    } finally {
      client.stop();
      server.stop();
    }
  }

  private static AsyncRequestContent chunked(byte[] body) {
    try (AsyncRequestContent content = new AsyncRequestContent(ByteBuffer.wrap(body))) {
      return content;
    }
  }
}
