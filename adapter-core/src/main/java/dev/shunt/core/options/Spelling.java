package dev.shunt.core.options;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds the word that a user most likely meant. */
public final class Spelling {
  private Spelling() {}

  /**
   * What follows an unknown word in a message: a question if a valid one is near, else a full stop.
   */
  public static String hint(String typed, List<String> valid) {
    String near = near(typed, valid);
    return near == null ? "." : "; did you mean '" + near + "'?";
  }

  /** Null unless a valid word is a slip of the finger away, or one of the two begins the other. */
  static @Nullable String near(String typed, List<String> valid) {
    String word = typed.strip().toLowerCase(Locale.ROOT);
    String best = nearest(word, valid);
    if (distance(word, best) <= Math.max(1, word.length() / 3)) {
      return best;
    }
    for (String candidate : valid) {
      if (Math.min(word.length(), candidate.length()) >= 3
          && (candidate.startsWith(word) || word.startsWith(candidate))) {
        return candidate;
      }
    }
    return null;
  }

  static String nearest(String typed, List<String> valid) {
    String word = typed.toLowerCase(Locale.ROOT);
    String best = valid.get(0);
    for (String candidate : valid) {
      if (distance(word, candidate) < distance(word, best)) {
        best = candidate;
      }
    }
    return best;
  }

  /** Edits between two words, where swapping two neighbours counts as one. */
  static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length()][b.length()];
  }
}
