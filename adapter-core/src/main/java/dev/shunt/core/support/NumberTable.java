package dev.shunt.core.support;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Things by descriptor number. Lookups take no lock: a thread learns of a descriptor only through
 * its owner's own synchronisation, which comes after {@link #put}.
 */
public class NumberTable<T> {
  private volatile @Nullable Object[] entries = new Object[256];

  @SuppressWarnings("unchecked")
  public final @Nullable T get(int number) {
    @Nullable Object[] current = entries;
    return number >= 0 && number < current.length ? (T) current[number] : null;
  }

  public final synchronized void put(int number, T entry) {
    if (number >= entries.length) {
      entries = Arrays.copyOf(entries, 2 * number);
    }
    entries[number] = entry;
  }

  /** Must come before the descriptor closes, or its successor could be taken for it. */
  public final synchronized void remove(int number, T entry) {
    if (get(number) == entry) {
      entries[number] = null;
    }
  }

  public final synchronized List<T> snapshot() {
    List<T> all = new ArrayList<>();
    for (int number = 0; number < entries.length; number++) {
      T entry = get(number);
      if (entry != null) {
        all.add(entry);
      }
    }
    return all;
  }
}
