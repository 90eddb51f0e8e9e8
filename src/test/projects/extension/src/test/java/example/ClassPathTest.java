package example;

import static org.junit.jupiter.api.Assertions.assertNull;

import org.junit.jupiter.api.Test;

class ClassPathTest {
  @Test
  void theExtensionBringsNoNetty() {
    assertNull(getClass().getResource("/io/netty/buffer/ByteBuf.class"));
  }
}
