package dev.shunt.analysis.secret;

import java.util.Set;

/**
 * Hides header values in HTTP/2 without TLS. It keeps no table and decodes nothing, so it shows
 * only plain values whose names are plainly harmless.
 */
final class Http2Headers {
  private enum Expected {
    FIELD,
    LENGTH,
    TEXT
  }

  private static final int HEADERS = 1;
  private static final int CONTINUATION = 9;
  private static final int END_STREAM = 1;
  private static final int END_HEADERS = 4;
  private static final int PADDED = 8;
  private static final int PRIORITY = 0x20;
  private static final int FULL_FRAME = 16 << 10;

  /** In RFC 7541's table: authorization, cookie, proxy-authorization and set-cookie. */
  private static final Set<Integer> SECRET_INDEXES = Set.of(23, 32, 49, 55);

  private static final int LAST_STATIC_INDEX = 61;

  private final Name name = new Name();
  private int frameLeft;
  private int skipped;
  private boolean continues;
  private Expected expected = Expected.FIELD;
  private boolean inName;
  private boolean secret;

  // A number takes a part of its first byte, and then seven bits of each further one.
  private int first;
  private int number;
  private int shift = Scan.NONE;

  void next(Scan scan) {
    if (frameLeft == 0) {
      findFrame(scan);
      return;
    }
    frameLeft--;
    if (skipped > 0) {
      skipped--;
    } else if (expected == Expected.TEXT) {
      text(scan);
    } else if (completesNumber(scan.current())) {
      if (expected == Expected.FIELD) {
        field();
      } else {
        length();
      }
    }
  }

  /** The current byte would be the last of a frame's header. */
  private void findFrame(Scan scan) {
    if (scan.back(5) != (continues ? CONTINUATION : HEADERS) || scan.back(8) != 0) {
      return;
    }
    int length = scan.back(7) << 8 | scan.back(6);
    int flags = scan.back(4);
    if ((flags & ~(END_STREAM | END_HEADERS | PADDED | PRIORITY)) != 0
        || ((flags & END_HEADERS) == 0 ? length != FULL_FRAME : length > FULL_FRAME)
        || scan.back(3) != 0
        || scan.current() % 2 == 0) {
      return;
    }
    if (!continues) {
      expected = Expected.FIELD;
      shift = Scan.NONE;
      skipped = ((flags & PADDED) == 0 ? 0 : 1) + ((flags & PRIORITY) == 0 ? 0 : 5);
    }
    frameLeft = length;
    continues = (flags & END_HEADERS) == 0;
  }

  private boolean completesNumber(int next) {
    if (shift == Scan.NONE) {
      int bits =
          expected == Expected.LENGTH || next >= 0x80 ? 7 : next >= 0x40 ? 6 : next >= 0x20 ? 5 : 4;
      first = next;
      number = next & ((1 << bits) - 1);
      shift = number == (1 << bits) - 1 ? 0 : Scan.NONE;
    } else {
      number += (next & 0x7F) << shift;
      shift = next < 0x80 || shift > 14 ? Scan.NONE : shift + 7;
    }
    return shift == Scan.NONE;
  }

  private void field() {
    boolean hasValue = first < 0x20 || (first >= 0x40 && first < 0x80);
    if (hasValue) {
      expected = Expected.LENGTH;
      inName = number == 0;
      secret = number > LAST_STATIC_INDEX || SECRET_INDEXES.contains(number);
      name.clear();
    }
  }

  private void length() {
    boolean huffmanCoded = first >= 0x80;
    secret |= huffmanCoded;
    expected = Expected.TEXT;
    if (number > frameLeft && !continues) {
      // It only looked like a frame.
      frameLeft = 0;
    } else if (number == 0) {
      endText();
    }
  }

  private void text(Scan scan) {
    if (inName) {
      name.add(scan.current());
    } else if (secret) {
      scan.hide();
    }
    if (--number == 0) {
      endText();
    }
  }

  private void endText() {
    secret |= name.isSecret();
    expected = inName ? Expected.LENGTH : Expected.FIELD;
    inName = false;
  }
}
