package dev.shunt.core;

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

  public static long pid() {
    return ProcessHandle.current().pid();
  }

  /** The same from {@code /proc}, without the 15 ms that {@code ProcessHandle} takes to start. */
  public static long pidFromStatus() throws IOException {
    String status = read("/proc/self/status");
    // NSpid comes later, and ends with the number that this process's own namespace uses.
    int line = Math.max(status.indexOf("\nPid:"), status.indexOf("\nNSpid:"));
    int end = status.indexOf('\n', line + 1);
    return Long.parseLong(status.substring(status.lastIndexOf('\t', end) + 1, end));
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
