package dev.shunt.core.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProcTest {
  /** Linux's {@code fdinfo}, gVisor's, and one with another key that ends alike. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "pos:\t0\nflags:\t04002\nmnt_id:\t9\n",
        "flags:\t04002\n",
        "xflags:1\nflags:04002"
      })
  void aFieldIsFoundByItsKey(String text) throws IOException {
    assertThat(Proc.field(text, "flags")).isEqualTo("04002");
  }

  @Test
  void aMissingFieldIsNamed() {
    assertThatIOException()
        .isThrownBy(() -> Proc.field("pos:\t0\n", "flags"))
        .withMessageEndingWith("flags");
  }
}
