package dev.shunt.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a JDK for Aeron 1.47, which calls an internal method that JDK 25 changed. */
final class AeronJdk {
  static final String LIMIT = "Aeron 1.47 needs a JDK before 25";

  private static final Pattern VERSION = Pattern.compile("(?m)^JAVA_VERSION=\"(\\d+)");

  private AeronJdk() {}

  /** The measured JDK's home if it will do, else the running one's, else null. */
  static @Nullable Path choose(Path measured, Path running) throws IOException {
    return suits(measured) ? measured : suits(running) ? running : null;
  }

  private static boolean suits(Path home) throws IOException {
    Path release = home.resolve("release");
    Matcher version = VERSION.matcher(Files.exists(release) ? Files.readString(release) : "");
    return !version.find() || Integer.parseInt(version.group(1)) < 25;
  }
}
