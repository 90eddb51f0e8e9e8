package dev.shunt.core;

import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The calls that a ring can take without the layers. Each does the ordinary case alone. It declines
 * any other, having moved nothing, and the same call then goes down the layers.
 */
public final class RingCalls {
  /** Result of a read or write that has been declined. */
  public static final int DECLINED = 0;

  private RingCalls() {}

  /** As {@link SocketCalls#read} and {@link SocketCalls#await} for input. */
  public interface Reader {
    int readOnRing(long address, int length) throws IOException;

    /** Returns false if it has declined. */
    boolean awaitOnRing(long nanos, @Nullable BooleanSupplier stillOpen) throws IOException;
  }

  /** As {@link SocketCalls#write}. */
  public interface Writer {
    int writeOnRing(long address, int length);

    long gatherOnRing(long vector, int pieces);
  }

  /** As {@link SocketCalls#select}. It never declines. */
  public interface Selector {
    void select(long timeoutMillis) throws IOException;
  }
}
