package dev.shunt.agent.netty;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;

/** The forms in which Netty's native methods take and give addresses. */
final class NettyAddresses {
  private static final int IPV4_BYTES = 4;
  private static final int IPV6_BYTES = 16;

  private NettyAddresses() {}

  /** An IPv4-mapped address becomes IPv4, as in the JDK. */
  static InetSocketAddress of(byte[] address, int scope, int port) throws UnknownHostException {
    return new InetSocketAddress(
        scope == 0
            ? InetAddress.getByAddress(address)
            : Inet6Address.getByAddress(null, address, scope),
        port);
  }

  /** What a bind or a connect takes: always 16 bytes, with IPv4 mapped. */
  static byte[] wide(InetAddress address) {
    byte[] bytes = address.getAddress();
    return bytes.length == IPV6_BYTES
        ? bytes
        : ByteBuffer.allocate(IPV6_BYTES).putLong(0).putInt(0xffff).put(bytes).array();
  }

  static int scopeOf(InetAddress address) {
    return address instanceof Inet6Address scoped ? scoped.getScopeId() : 0;
  }

  /** An accept gives a length in one byte, and then what {@link #packed} does. */
  static InetSocketAddress ofAccepted(byte[] filled) throws UnknownHostException {
    ByteBuffer fields = ByteBuffer.wrap(filled);
    boolean ipv4 = fields.get() == IPV4_BYTES + Integer.BYTES;
    byte[] address = new byte[ipv4 ? IPV4_BYTES : IPV6_BYTES];
    fields.get(address);
    int scope = ipv4 ? 0 : fields.getInt();
    return of(address, scope, fields.getInt());
  }

  /** The address, for IPv6 its scope, and the port. */
  static byte[] packed(InetSocketAddress endpoint) {
    byte[] address = endpoint.getAddress().getAddress();
    boolean ipv4 = address.length == IPV4_BYTES;
    ByteBuffer fields =
        ByteBuffer.allocate(address.length + (ipv4 ? 1 : 2) * Integer.BYTES).put(address);
    if (!ipv4) {
      fields.putInt(scopeOf(endpoint.getAddress()));
    }
    return fields.putInt(endpoint.getPort()).array();
  }
}
