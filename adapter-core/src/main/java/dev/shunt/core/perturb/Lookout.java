package dev.shunt.core.perturb;

import dev.shunt.core.Buffers;
import dev.shunt.core.options.Aim;
import dev.shunt.core.options.FaultRule;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Watches one direction of a connection for the calls that rules are aimed at. */
final class Lookout {
  private static final int CHUNK = 64 << 10;

  private final Dice dice;
  private final boolean output;

  /** Those that moved bytes, since how many others there are depends on timing. */
  private long calls;

  /** A write that fell short offers the same bytes again. */
  private long scannedUpTo;

  /** The last bytes scanned, in which a text may have begun. */
  private String tail = "";

  private String plainTail = "";

  Lookout(Dice dice, boolean output) {
    this.dice = dice;
    this.output = output;
  }

  synchronized void count(long result) {
    calls += result > 0 ? 1 : 0;
  }

  /** The rules that are aimed at the call that now begins, by its number. */
  synchronized List<FaultRule> byNumber() {
    List<FaultRule> met = new ArrayList<>();
    for (FaultRule rule : dice.aimed(output)) {
      if (rule.aim != null && rule.aim.call == calls + 1) {
        met.add(rule);
      }
    }
    return met;
  }

  boolean wantsBytes() {
    return longestText() > 0;
  }

  /** The rules whose text ends in this call, which begins at that position of the stream. */
  synchronized List<FaultRule> byText(long position, Buffers bytes, long offset, long length) {
    List<FaultRule> met = new ArrayList<>();
    for (long done = Math.max(0, scannedUpTo - position); wantsBytes() && done < length; ) {
      byte[] chunk = new byte[(int) Math.min(CHUNK, length - done)];
      bytes.copyOut(offset + done, chunk, chunk.length);
      tail = search(tail, chunk, met);
      done += chunk.length;
      scannedUpTo = position + done;
    }
    return met;
  }

  /** The rules whose text ends in these bytes from inside TLS. */
  synchronized List<FaultRule> byPlaintext(byte[] bytes) {
    List<FaultRule> met = new ArrayList<>();
    if (wantsBytes()) {
      plainTail = search(plainTail, bytes, met);
    }
    return met;
  }

  /** Returns the new tail. */
  private String search(String before, byte[] bytes, List<FaultRule> met) {
    String seen = before + new String(bytes, StandardCharsets.ISO_8859_1);
    for (FaultRule rule : dice.aimed(output)) {
      Aim aim = rule.aim;
      if (aim != null && !aim.text.isEmpty() && seen.contains(aim.text)) {
        met.add(rule);
      }
    }
    return seen.substring(Math.max(0, seen.length() - Math.max(0, longestText() - 1)));
  }

  private int longestText() {
    int longest = 0;
    for (FaultRule rule : dice.aimed(output)) {
      longest = Math.max(longest, rule.aim == null ? 0 : rule.aim.text.length());
    }
    return longest;
  }
}
