package dev.shunt.analysis.model;

import dev.shunt.core.text.Frames;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the user's own frames from those of the JDK and of libraries, by their names. */
public final class OwnCode {
  private static final List<String> LIBRARIES =
      List.of(
          ("ch.qos. com.fasterxml. com.google. com.mongodb. com.microsoft.sqlserver. com.mysql. com.rabbitmq. com.squareup."
                  + " com.zaxxer. feign. io.grpc. io.lettuce. io.micrometer. io.netty. io.opentelemetry. io.quarkus. io.r2dbc."
                  + " io.undertow. io.vertx. jakarta. kotlin. kotlinx. okhttp3. okio. oracle. org.apache. org.eclipse."
                  + " org.glassfish. org.gradle. org.h2. org.hibernate. org.jboss. org.jdbi. org.jooq. org.junit. org.mariadb."
                  + " org.mybatis. org.postgresql. org.redisson. org.springframework. reactor. redis.clients. scala."
                  + " software.amazon.")
              .split(" ", -1));

  /** The first two names of the main class's package; null if it is unknown. */
  private final @Nullable String home;

  /**
   * @param main a class, or a jar
   */
  OwnCode(String main, Stream<String> frames) {
    home =
        Stream.concat(
                Stream.of(main).filter(name -> !name.isEmpty() && !name.endsWith(".jar")),
                frames
                    .filter(frame -> frame.contains(".main("))
                    .map(frame -> frame.substring(0, frame.indexOf(".main("))))
            .filter(name -> !Frames.isJdks(name) && !isLibrarys(name))
            .map(OwnCode::homeOf)
            .findFirst()
            .orElse(null);
  }

  /** Where one stack is all that is known of a process. */
  public static OwnCode judgedBy(List<String> stack) {
    return new OwnCode("", stack.stream());
  }

  /** The innermost frame of the user's own code, if the stack has one. */
  public Optional<String> in(List<String> stack) {
    List<String> candidates =
        stack.stream().filter(frame -> !Frames.isJdks(frame) && !isLibrarys(frame)).toList();
    return candidates.stream()
        .filter(this::isAtHome)
        .findFirst()
        .or(() -> candidates.stream().findFirst());
  }

  /**
   * Whether the stack has a frame in the main class's package, or where that is unknown, any of the
   * user's.
   */
  public boolean isUsers(List<String> stack) {
    return in(stack).filter(frame -> home == null || isAtHome(frame)).isPresent();
  }

  /** The same as {@link #in}, with the user's frame that led there if there is one. */
  public Optional<String> withCaller(List<String> stack) {
    return in(stack)
        .map(
            line ->
                line
                    + in(stack.subList(stack.indexOf(line) + 1, stack.size()))
                        .map(caller -> ", called from " + caller)
                        .orElse(""));
  }

  /** So many of the innermost frames outside the JDK, and then the user's own if they lack it. */
  public List<String> excerpt(List<String> stack, int frames) {
    List<String> innermost =
        stack.stream().filter(frame -> !Frames.isJdks(frame)).limit(frames).toList();
    return Stream.concat(
            innermost.stream(), in(stack).filter(own -> !innermost.contains(own)).stream())
        .toList();
  }

  private boolean isAtHome(String frame) {
    int method = frame.lastIndexOf('.', frame.indexOf('('));
    return method > 0 && homeOf(frame.substring(0, method)).equals(home);
  }

  private static String homeOf(String className) {
    String[] names = className.split("\\.", 3);
    return String.join(".", Arrays.copyOf(names, names.length - 1));
  }

  private static boolean isLibrarys(String name) {
    return LIBRARIES.stream().anyMatch(name::startsWith);
  }
}
