package dev.shunt.analysis.search;

/** How a program waits on the connection that a hard fault has struck. */
public enum StruckRead {
  /** A read's timeout has yet to expire. */
  TIMED,
  /** The fault has struck a server, whose client has a timeout that is too long to wait for. */
  PATIENT_CLIENT,
  /** A thread is in a read that has none. */
  UNTIMED,
  /** The thread that has asked ignores one long timeout after another. */
  SWALLOWED,
  /** None of these, so a selector, a timer or a look at the clock may be keeping the time. */
  UNKNOWN
}
