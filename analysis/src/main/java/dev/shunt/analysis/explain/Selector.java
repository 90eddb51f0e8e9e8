package dev.shunt.analysis.explain;

import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.nio.channels.SelectionKey;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One selector's keys, as of the last record seen. */
final class Selector {
  /**
   * @param readSince when interest in reading began, if it has any
   */
  record Key(long interests, Actor setBy, long time, long readSince) {
    boolean wants(int operation) {
      return (interests & operation) != 0;
    }
  }

  final Map<End, Key> keys = new LinkedHashMap<>();

  /** The thread that last selected. */
  @Nullable Actor user;

  void changeKey(End end, Actor actor, TraceRecord record) {
    long interests = record.value(Values.INTEREST_OPS);
    if (interests < 0) {
      keys.remove(end);
      return;
    }
    end.selector = this;
    Key old = keys.get(end);
    long readSince = old != null && old.wants(SelectionKey.OP_READ) ? old.readSince : record.time;
    keys.put(end, new Key(interests, actor, record.time, readSince));
  }
}
