package dev.shunt.apps.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shunt.bench.work.Plan;
import dev.shunt.bench.work.Rendezvous;
import dev.shunt.bench.work.Service;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Arrays;

/** The workload of every web server: GETs from {@code HttpURLConnection}, kept alive. */
public abstract class Greetings implements Service {
  private static final int NAMES = 1000;

  protected abstract WebServer start(Plan plan) throws Exception;

  @Override
  public final void serve(Plan plan) throws Exception {
    WebServer server = start(plan);
    try (AutoCloseable stopper = server.stopper()) {
      Rendezvous.announce(plan, server.addresses().get(0).getPort());
      Rendezvous.awaitClientExit();
    }
  }

  @Override
  public final Service.Client connect(Plan plan) throws IOException {
    URI server = WebServer.address("http", Rendezvous.serverAddress(plan).getPort());
    URI[] requests = new URI[NAMES];
    Arrays.setAll(requests, i -> server.resolve(Site.GREETINGS + i));
    byte[][] answers = new byte[NAMES][];
    Arrays.setAll(answers, i -> Site.greeting(Integer.toString(i)).getBytes(UTF_8));
    UrlConnectionClient client = new UrlConnectionClient();
    return new Service.Client() {
      private int name;

      @Override
      public void request() throws IOException {
        name = (name + 1) % NAMES;
        try (InputStream body = client.get(requests[name])) {
          // One byte more than expected finds the end, without readAllBytes's large buffer.
          if (!Arrays.equals(body.readNBytes(answers[name].length + 1), answers[name])) {
            throw new IOException("wrong answer from " + requests[name]);
          }
        }
      }

      @Override
      public void close() throws IOException {
        client.close();
      }
    };
  }
}
