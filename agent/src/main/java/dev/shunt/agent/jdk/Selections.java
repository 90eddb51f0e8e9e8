package dev.shunt.agent.jdk;

import java.nio.channels.Selector;
import org.jspecify.annotations.Nullable;

/**
 * The state of each open selector, which it does not keep alive. A class that is already loaded can
 * gain no field for it. Lookups take no lock and allocate nothing, unlike those of the JDK's weak
 * map; one that misses a new entry looks again under the monitor.
 */
final class Selections {
  private static final int RECENT_SLOTS = 64;
  private static final int BUCKETS = 256;

  private static final class Entry {
    final JdkSelection selection;
    final @Nullable Entry next;

    Entry(JdkSelection selection, @Nullable Entry next) {
      this.selection = selection;
      this.next = next;
    }
  }

  private final @Nullable Entry[] buckets = new Entry[BUCKETS];

  /** The last one that each thread used, as hashing a locked selector is slow on JDK 17 and 21. */
  private final @Nullable JdkSelection[] recent = new JdkSelection[RECENT_SLOTS];

  private final Descriptors descriptors;

  Selections(Descriptors descriptors) {
    this.descriptors = descriptors;
  }

  JdkSelection of(Selector selector) {
    @SuppressWarnings("deprecation") // Its replacement is not in JDK 17.
    int slot = (int) Thread.currentThread().getId() & (RECENT_SLOTS - 1);
    JdkSelection selection = recent[slot];
    if (selection == null || selection.selector.get() != selector) {
      selection = find(selector);
      selection = selection != null ? selection : findOrAdd(selector);
      recent[slot] = selection;
    }
    return selection;
  }

  private @Nullable JdkSelection find(Selector selector) {
    for (Entry entry = buckets[bucketOf(selector)]; entry != null; entry = entry.next) {
      if (entry.selection.selector.get() == selector) {
        return entry.selection;
      }
    }
    return null;
  }

  synchronized void remove(Selector selector) {
    buckets[bucketOf(selector)] = othersInBucket(selector);
  }

  private synchronized JdkSelection findOrAdd(Selector selector) {
    JdkSelection known = find(selector);
    if (known != null) {
      return known;
    }
    JdkSelection added = new JdkSelection(selector, descriptors);
    buckets[bucketOf(selector)] = new Entry(added, othersInBucket(selector));
    return added;
  }

  /** Without those whose selectors have been collected. */
  private @Nullable Entry othersInBucket(Selector selector) {
    Entry kept = null;
    for (Entry entry = buckets[bucketOf(selector)]; entry != null; entry = entry.next) {
      if (!entry.selection.selector.refersTo(null)
          && !entry.selection.selector.refersTo(selector)) {
        kept = new Entry(entry.selection, kept);
      }
    }
    return kept;
  }

  private static int bucketOf(Selector selector) {
    return System.identityHashCode(selector) & (BUCKETS - 1);
  }
}
