package dev.shunt.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.fake.FakeMemory;
import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class BuffersTest {
  @Test
  void aCallOnAnyRangeSeesJustThatRangeAndRestoresTheVector() throws IOException {
    FakeMemory memory = new FakeMemory();
    byte[] content = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    long vector = memory.vector(memory.reserve(content), 3, 1, 5);
    byte[] original = memory.get(vector, 3 * Buffers.IOVEC_SIZE);
    Buffers buffers = new Buffers(memory).wrapVector(vector, 3);
    byte[] copy = new byte[content.length];

    for (int from = 0; from < content.length; from++) {
      for (int to = from + 1; to <= content.length; to++) {
        long seen =
            buffers.callOnRange(
                (socket, whole, trimmed, pieces) -> {
                  Buffers range = new Buffers(memory).wrapVector(trimmed, pieces);
                  range.copyOut(0, copy, (int) range.length());
                  return range.length();
                },
                null,
                from,
                to - from);

        assertThat(Arrays.copyOf(copy, (int) seen))
            .isEqualTo(Arrays.copyOfRange(content, from, to));
        assertThat(memory.get(vector, original.length)).isEqualTo(original);
      }
    }
  }
}
