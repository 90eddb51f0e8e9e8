package dev.shunt.core.shm.status;

import dev.shunt.core.text.Text;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;

/**
 * Spells two endpoints as {@link Text#endpoint} does, with a space between. It runs for every
 * connection, so IPv4 builds no strings. One thread at a time may use it.
 */
final class EndpointsText {
  /** Longer text is cut. */
  final byte[] bytes = new byte[StatusLayout.ENDPOINTS_ROOM - Long.BYTES];

  private int length;

  /** Returns how many of {@link #bytes} it has filled. */
  int spell(InetSocketAddress local, InetSocketAddress peer) {
    length = 0;
    append(local);
    appendByte(' ');
    append(peer);
    return length;
  }

  private void append(InetSocketAddress endpoint) {
    if (endpoint.getAddress() instanceof Inet4Address address) {
      byte[] parts = address.getAddress();
      for (int i = 0; i < parts.length; i++) {
        appendNumber(Byte.toUnsignedInt(parts[i]));
        appendByte(i < parts.length - 1 ? '.' : ':');
      }
      appendNumber(endpoint.getPort());
    } else {
      for (byte part : Text.endpoint(endpoint).getBytes(StandardCharsets.UTF_8)) {
        appendByte(part);
      }
    }
  }

  private void appendNumber(int number) {
    if (number >= 10) {
      appendNumber(number / 10);
    }
    appendByte('0' + number % 10);
  }

  private void appendByte(int value) {
    if (length < bytes.length) {
      bytes[length++] = (byte) value;
    }
  }
}
