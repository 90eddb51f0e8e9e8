package dev.shunt.core;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The registrations that one select found ready, each once, with its {@code poll} bits. They reach
 * the application only after every layer has returned, so its code never runs inside one.
 */
public final class ReadyKeys {
  private @Nullable Registration[] keys = new Registration[8];
  private int[] events = new int[8];
  private int size;

  public void add(Registration key, int pollBits) {
    if (size == keys.length) {
      keys = Arrays.copyOf(keys, 2 * size);
      events = Arrays.copyOf(events, 2 * size);
    }
    keys[size] = key;
    events[size++] = pollBits;
  }

  /** Adds the bits to the key's, if it is here already. */
  public void merge(Registration key, int pollBits) {
    for (int i = 0; i < size; i++) {
      if (keys[i] == key) {
        events[i] |= pollBits;
        return;
      }
    }
    add(key, pollBits);
  }

  /** The same for a caller who knows that the key can be only at this index. */
  public void addOrMergeAt(int index, Registration key, int pollBits) {
    if (index < size && keys[index] == key) {
      events[index] |= pollBits;
    } else {
      add(key, pollBits);
    }
  }

  public int size() {
    return size;
  }

  public Registration key(int index) {
    return Objects.requireNonNull(keys[index]);
  }

  public int events(int index) {
    return events[index];
  }

  /** Drops a key that has no event left; the last key then takes its index. */
  public void removeEvents(int index, int pollBits) {
    events[index] &= ~pollBits;
    if (events[index] == 0) {
      size--;
      keys[index] = keys[size];
      events[index] = events[size];
      keys[size] = null;
    }
  }

  public void clear() {
    while (size > 0) {
      keys[--size] = null;
    }
  }
}
