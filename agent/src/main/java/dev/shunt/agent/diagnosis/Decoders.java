package dev.shunt.agent.diagnosis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.shunt.analysis.protocol.LiveParser;
import dev.shunt.core.request.RequestParser;
import io.netty.util.internal.logging.InternalLogger;
import io.netty.util.internal.logging.InternalLoggerFactory;
import java.lang.reflect.Proxy;
import java.util.List;

/**
 * The decoders of requests. They bring their own Netty, which loads with this class and says
 * nothing.
 */
final class Decoders implements RequestParser.Factory {
  private static final List<String> SAMPLES =
      List.of("GET / HTTP/1.1\r\nContent-Length: 1\r\n\r\n.", "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n");

  /** Loading them in a request's first write could use up its timeout. */
  Decoders() {
    InternalLoggerFactory.setDefaultFactory(new Silence());
    for (String sample : SAMPLES) {
      open(false).asked(sample.getBytes(ISO_8859_1));
    }
  }

  @Override
  public RequestParser open(boolean midStream) {
    return new LiveParser(midStream);
  }

  /** Netty would otherwise start a logging system that is the application's. */
  private static final class Silence extends InternalLoggerFactory {
    @Override
    protected InternalLogger newInstance(String name) {
      return (InternalLogger)
          Proxy.newProxyInstance(
              Silence.class.getClassLoader(),
              new Class<?>[] {InternalLogger.class},
              (logger, method, arguments) ->
                  method.getReturnType() == boolean.class ? false : name);
    }
  }
}
