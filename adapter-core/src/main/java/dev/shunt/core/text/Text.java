package dev.shunt.core.text;

import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Text for people. */
public final class Text {
  private Text() {}

  /** {@code 127.0.0.1:80} or {@code [0:0:0:0:0:0:0:1]:80}, with no name lookup. */
  public static String endpoint(InetSocketAddress endpoint) {
    InetAddress address = endpoint.getAddress();
    String host = address == null ? "?" : address.getHostAddress();
    return (address instanceof Inet6Address ? "[" + host + "]" : host) + ":" + endpoint.getPort();
  }

  /** Why a file could not be used. The JDK's message for some errors is the path alone. */
  public static String causeOf(Throwable trouble) {
    if (trouble instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (trouble instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (trouble instanceof FileAlreadyExistsException) {
      return "a file is in the way";
    }
    return trouble instanceof IOException
        ? String.valueOf(trouble.getMessage())
        : trouble.toString();
  }

  /** Escapes whatever could break a line or steer a terminal. */
  public static String printable(String text) {
    StringBuilder out = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int type = Character.getType(c);
      if (type == Character.CONTROL
          || type == Character.FORMAT
          || type == Character.LINE_SEPARATOR
          || type == Character.PARAGRAPH_SEPARATOR) {
        out.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
      } else {
        out.append(c);
      }
    }
    return out.toString();
  }
}
