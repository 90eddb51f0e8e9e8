package dev.shunt.core;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One descriptor's place in one selector, whether that is the JDK's or an event loop of Netty's. It
 * keeps none of the application's objects alive.
 */
public abstract class Registration {
  /** What {@link #surviveReplacement} runs. */
  public interface Replacement {
    void run() throws IOException;
  }

  /** The interests of one that has ended. */
  public static final int CANCELLED = -1;

  public final Selection selection;

  /** Null for a descriptor that is not handled. */
  public final @Nullable TcpSocket socket;

  /**
   * Its selector will look at its interests before it next sleeps, or has no ring to mind for it.
   * The shared-memory layer clears this before it reads them, and a change is made before this is
   * read.
   */
  public volatile boolean needsNoNotice;

  protected Registration(Selection selection, @Nullable TcpSocket socket) {
    this.selection = selection;
    this.socket = socket;
  }

  /** {@code SelectionKey.OP_*} bits, or for good {@link #CANCELLED}. Any thread may call. */
  public abstract int interests();

  /**
   * Runs something that puts another socket under the descriptor. The kernel's selectors follow the
   * socket and not its number, so the old one must be taken out and the new one put in.
   */
  public abstract void surviveReplacement(Replacement replacement) throws IOException;

  public final boolean isValid() {
    return interests() != CANCELLED;
  }
}
