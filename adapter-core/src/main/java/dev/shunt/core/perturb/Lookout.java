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
    int longest = longestText();
    for (long done = Math.max(0, scannedUpTo - position); longest > 0 && done < length; ) {
      byte[] chunk = new byte[(int) Math.min(CHUNK, length - done)];
      bytes.copyOut(offset + done, chunk, chunk.length);
      String seen = tail + new String(chunk, StandardCharsets.ISO_8859_1);
      for (FaultRule rule : dice.aimed(output)) {
        Aim aim = rule.aim;
        if (aim != null && !aim.text.isEmpty() && seen.contains(aim.text)) {
          met.add(rule);
        }
      }
      tail = seen.substring(Math.max(0, seen.length() - longest + 1));
      done += chunk.length;
      scannedUpTo = position + done;
    }
    return met;
  }

  private int longestText() {
    int longest = 0;
    for (FaultRule rule : dice.aimed(output)) {
      longest = Math.max(longest, rule.aim == null ? 0 : rule.aim.text.length());
    }
    return longest;
  }
}
