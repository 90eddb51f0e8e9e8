package dev.shunt.agent;

import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Where the agent runs. Its hooks decide about the JDK. */
final class Platform {
  private static final int NEWEST_TESTED_JDK = 25;

  private Platform() {}

  /** Checking a JDK's internals takes long, so tested ones are checked only before a pairing. */
  static boolean isUntestedJdk() {
    return Runtime.version().feature() > NEWEST_TESTED_JDK;
  }

  /** Says what is not supported, or returns null. */
  static @Nullable String findUnsupported(Properties properties) {
    String system = properties.getProperty("os.name", "");
    if (!system.equals("Linux") || !"64".equals(properties.getProperty("sun.arch.data.model"))) {
      return "Shunt needs 64-bit Linux, and this is "
          + system
          + " on "
          + properties.getProperty("os.arch");
    }
    return null;
  }
}
