package dev.shunt.core.request;

/** What is known so far of a request that is under way. Its parser fills it in. */
public final class LiveRequest {
  /** Its place on its connection, from 1. */
  public final long number;

  /** Such as {@code GET /pay?id=7} or a statement's SQL. It may hold a credential. */
  public volatile String name = "";

  /** False if its name went by before the connection was followed. */
  public volatile boolean isNamed = true;

  /** False for a login, a setting or a ping. */
  public volatile boolean isWork = true;

  public volatile boolean isWhole;

  /** Whether the server has begun to answer it, after it was whole. */
  public volatile boolean isAnswered;

  /**
   * The offset behind its last byte so far, or one within it where streams interleave. Under its
   * follower's monitor.
   */
  public long end;

  public LiveRequest(long number) {
    this.number = number;
  }
}
