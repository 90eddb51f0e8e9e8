package dev.shunt.agent.tls;

import dev.shunt.agent.rewrite.Bridge;
import dev.shunt.agent.rewrite.Hook;
import dev.shunt.agent.rewrite.Rewritten;
import dev.shunt.core.support.Log;
import dev.shunt.core.tls.TlsLayer;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Hooks the JDK's {@code SSLSocket}, and every {@code SSLEngine} whoever has written it. */
public final class TlsRewriter implements ClassFileTransformer {
  private static final String BRIDGE = "java/nio/ShuntTlsBridge00";
  private static final String RESULT = "Ljavax/net/ssl/SSLEngineResult;";
  private static final String ONE = "Ljava/nio/ByteBuffer;";
  private static final String MANY = "[" + ONE;
  private static final String OBJECT = "Ljava/lang/Object;";

  /** Beneath the application's stream, so that the handshake comes before its first bytes. */
  private static final String OUTPUT = "sun/security/ssl/SSLSocketOutputRecord";

  private static final String INPUT = "sun/security/ssl/SSLSocketImpl$AppInputStream";

  private final Log log;
  private final List<Hook> ofEngines = new ArrayList<>();
  private final Map<String, List<Hook>> ofSockets =
      Map.of(
          OUTPUT,
          List.of(
              Hook.around("deliver", "([BII)V", "(" + OBJECT + "[BII)V"),
              Hook.around("flush", "()V", "(" + OBJECT + ")V")),
          INPUT,
          List.of(Hook.around("read", "([BII)I", "(" + OBJECT + "[BI)V")));

  private TlsRewriter(Log log) {
    this.log = log;
    for (String method : List.of("wrap", "unwrap")) {
      for (String sources : List.of(ONE, MANY, MANY + "II")) {
        for (String targets : List.of(ONE, MANY, MANY + "II")) {
          ofEngines.add(
              Hook.around(
                  method,
                  "(" + sources + targets + ")" + RESULT,
                  "(" + OBJECT + OBJECT + (sources.endsWith("II") ? "II" : "") + OBJECT + ")V"));
        }
      }
    }
  }

  /** Once in a JVM. The hooks do nothing until they are {@link #connect}ed. */
  public static void install(Instrumentation instrumentation, Log log)
      throws IOException, ReflectiveOperationException, UnmodifiableClassException {
    Bridge.defineLate("sun/nio/ch/ShuntTlsHooks");
    Bridge.defineCopy("sun/nio/ch/ShuntTlsBridge", BRIDGE, instrumentation);
    TlsRewriter rewriter = new TlsRewriter(log);
    List<Class<?>> loaded = new ArrayList<>();
    instrumentation.addTransformer(rewriter, true);
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if ((SSLEngine.class.isAssignableFrom(type)
              || rewriter.ofSockets.containsKey(type.getName().replace('.', '/')))
          && instrumentation.isModifiableClass(type)) {
        loaded.add(type);
      }
    }
    instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
  }

  /** With null, they do nothing again. */
  public static void connect(@Nullable TlsLayer layer) {
    TlsFrontEnd.install(layer);
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String className,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] original) {
    if (className == null
        || className.contains("/ShuntTls")
        || loader == TlsRewriter.class.getClassLoader()) {
      return null;
    }
    List<Hook> required = ofSockets.get(className);
    if (required == null
        && !new String(original, StandardCharsets.ISO_8859_1).contains(")" + RESULT)) {
      return null;
    }
    Rewritten rewritten = new Rewritten();
    byte[] hooked =
        rewritten.apply(
            className, false, original, BRIDGE, required == null ? ofEngines : required);
    int matched = Objects.requireNonNull(rewritten.versionOf(className)).matched.size();
    if (required != null && matched < required.size()) {
      log.log(Log.Level.WARN, "plaintext=true cannot see inside this JDK's SSLSocket");
    }
    return matched == 0 ? null : hooked;
  }
}
