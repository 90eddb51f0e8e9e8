package dev.shunt.core.support;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Names what one layer keeps with each socket, or with each selector. Make each kind once.
 *
 * @param <T> what it keeps
 */
public final class Attachment<T> {
  private static final int MAX_KINDS = 8;
  private static final AtomicInteger KINDS = new AtomicInteger();

  /** Something that layers keep things with. */
  public static class Holder {
    private final AtomicReferenceArray<@Nullable Object> kept =
        new AtomicReferenceArray<>(MAX_KINDS);
  }

  private final int index = Objects.checkIndex(KINDS.getAndIncrement(), MAX_KINDS);

  @SuppressWarnings("unchecked") // Only attach() stores at this index.
  public @Nullable T find(Holder holder) {
    return (T) holder.kept.get(index);
  }

  public T of(Holder holder) {
    return Objects.requireNonNull(find(holder));
  }

  public void attach(Holder holder, T value) {
    holder.kept.set(index, value);
  }
}
