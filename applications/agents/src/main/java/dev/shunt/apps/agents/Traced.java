package dev.shunt.apps.agents;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Scope;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;

/** Prints whether a trace crossed an HTTP call, which takes OpenTelemetry's agent at both ends. */
public final class Traced {
  private Traced() {}

  public static void main(String[] args) throws IOException {
    try (EchoClient client = new EchoClient(args[0])) {
      Span span = GlobalOpenTelemetry.getTracer("echo").spanBuilder("talk").startSpan();
      try (Scope current = span.makeCurrent()) {
        boolean crossed =
            span.getSpanContext().isValid()
                && span.getSpanContext().getTraceId().equals(askServerForItsTrace());
        client.talk();
        System.out.println(crossed ? "trace crossed" : "trace lost");
      } finally {
        span.end();
      }
    }
  }

  private static String askServerForItsTrace() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", Traced::answer);
    server.start();
    URI uri = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
    try (InputStream body = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    } finally {
      server.stop(0);
    }
  }

  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] trace = Span.current().getSpanContext().getTraceId().getBytes(UTF_8);
      exchange.sendResponseHeaders(200, trace.length);
      exchange.getResponseBody().write(trace);
    }
  }
}
