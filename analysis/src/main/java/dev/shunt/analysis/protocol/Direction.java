package dev.shunt.analysis.protocol;

/** One way along a connection. */
public enum Direction {
  TO_SERVER,
  TO_CLIENT
}
