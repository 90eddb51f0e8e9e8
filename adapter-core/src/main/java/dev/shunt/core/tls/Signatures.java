package dev.shunt.core.tls;

import dev.shunt.core.Buffers;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds where TLS records begin in a socket's bytes. The first bytes of an encrypted record or of a
 * client's hello are random, so they tell which engine has made it or takes it.
 */
final class Signatures {
  /** The shortest encrypted record. */
  static final int LENGTH = 23;

  private static final int HEADER = 5;
  private static final int FIRST_TYPE = 20;
  private static final int HANDSHAKE = 22;
  private static final int ENCRYPTED = 23;
  private static final int MAJOR_VERSION = 3;
  private static final int CLIENT_HELLO = 1;

  // A read may end anywhere.
  private final byte[] head = new byte[LENGTH];
  private int filled;
  private long skipped;

  /** Null unless the bytes begin a record that no other connection has. */
  static @Nullable String of(byte[] start) {
    boolean unique =
        start[0] == ENCRYPTED || (start[0] == HANDSHAKE && start[HEADER] == CLIENT_HELLO);
    return unique && recordLength(start) >= LENGTH
        ? new String(start, StandardCharsets.ISO_8859_1)
        : null;
  }

  /** Those of a write, which is offered whole records. */
  static List<String> offered(Buffers bytes, long offset, long length) {
    return new Signatures().next(bytes, offset, length);
  }

  /** Those that the next bytes of the stream complete. */
  List<String> next(Buffers bytes, long offset, long length) {
    List<String> found = new ArrayList<>(1);
    for (long done = 0; done < length; ) {
      if (skipped > 0) {
        long step = Math.min(skipped, length - done);
        skipped -= step;
        done += step;
        continue;
      }
      int wanted = filled < HEADER ? HEADER : Math.min(LENGTH, recordLength(head));
      byte[] piece = new byte[(int) Math.min(wanted - filled, length - done)];
      bytes.copyOut(offset + done, piece, piece.length);
      System.arraycopy(piece, 0, head, filled, piece.length);
      filled += piece.length;
      done += piece.length;
      if (head[0] < FIRST_TYPE || head[0] > ENCRYPTED || (filled > 1 && head[1] != MAJOR_VERSION)) {
        // TLS may yet begin with a later call.
        filled = 0;
        break;
      }
      if (filled >= HEADER && filled == Math.min(LENGTH, recordLength(head))) {
        String signature = of(head);
        if (signature != null) {
          found.add(signature);
        }
        skipped = (long) recordLength(head) - filled;
        filled = 0;
      }
    }
    return found;
  }

  private static int recordLength(byte[] start) {
    return HEADER + ((start[3] & 0xFF) << 8 | (start[4] & 0xFF));
  }
}
