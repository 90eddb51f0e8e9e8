package dev.shunt.core.shm.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.text.Text;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class EndpointsTextTest {
  private final EndpointsText text = new EndpointsText();

  @Property
  void itSpellsWhatTheLogDoes(
      @ForAll("endpoints") InetSocketAddress local, @ForAll("endpoints") InetSocketAddress peer) {
    int length = text.spell(local, peer);
    assertThat(new String(text.bytes, 0, length, UTF_8))
        .isEqualTo(Text.endpoint(local) + " " + Text.endpoint(peer));
  }

  @Provide
  Arbitrary<InetSocketAddress> endpoints() {
    Arbitrary<byte[]> addresses =
        Arbitraries.of(4, 16).flatMap(size -> Arbitraries.bytes().array(byte[].class).ofSize(size));
    return Combinators.combine(addresses, Arbitraries.integers().between(0, 65_535))
        .as(EndpointsTextTest::endpoint);
  }

  private static InetSocketAddress endpoint(byte[] address, int port) {
    try {
      return new InetSocketAddress(InetAddress.getByAddress(address), port);
    } catch (UnknownHostException badLength) {
      throw new AssertionError(badLength);
    }
  }
}
