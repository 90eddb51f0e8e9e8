package dev.shunt.core.os;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** What {@code /proc} says of this process. */
public final class Proc {
  private Proc() {}

  /** Reads without a channel, so an interrupt has no effect. */
  public static String read(String file) throws IOException {
    try (InputStream in = new FileInputStream(file)) {
      return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
    }
  }

  /** The value on the line that begins {@code KEY:}, in a file such as {@code status}. */
  public static String field(String text, String key) throws IOException {
    int at = ("\n" + text).indexOf("\n" + key + ":");
    if (at < 0) {
      throw new IOException("/proc does not give " + key);
    }
    return text.substring(at + key.length() + 1, (text + "\n").indexOf('\n', at)).strip();
  }

  /** Not from {@code ProcessHandle}, which takes 15 ms to start and reads the JVM's settings. */
  public static long pid() throws IOException {
    String status = read("/proc/self/status");
    // NSpid ends with the number that this process's own namespace uses.
    String numbers = field(status, status.contains("\nNSpid:") ? "NSpid" : "Pid");
    return Long.parseLong(numbers.substring(numbers.lastIndexOf('\t') + 1));
  }

  /** Names the running kernel; empty if unknown. */
  public static String bootId() {
    try {
      return read("/proc/sys/kernel/random/boot_id").strip();
    } catch (IOException unknown) {
      return "";
    }
  }

  /** A number that is unique within the running kernel; empty if unknown. */
  public static String networkNamespace() {
    try {
      String link = Files.readSymbolicLink(Path.of("/proc/self/ns/net")).toString();
      return link.substring(link.indexOf('[') + 1, link.indexOf(']'));
    } catch (IOException unknown) {
      return "";
    }
  }
}
