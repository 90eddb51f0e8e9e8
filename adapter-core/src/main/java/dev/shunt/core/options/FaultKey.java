package dev.shunt.core.options;

import java.util.Locale;

/** What a fault's rule can say. {@code docs/faults.md} describes each. */
public enum FaultKey {
  PORT("LIST", "Connections with one of these ports at either end, such as 5432+9000-9100"),
  HOST("NODES", "Connections to these addresses or names, joined by |, each with or without :PORT"),
  FROM("NODES", "Connections from these addresses, or dialled by these threads or nodes"),
  SIDE(
      "client|server|both",
      "The end that it strikes; a hard fault otherwise spares a server whose client is in this JVM"),
  PROCESS("GLOB", "Processes of this name"),
  CONNECTION("LABEL", "One connection: d3 is the third dialled, a1 the first accepted"),
  RATE("SHARE", "The share of calls, connections or requests that it strikes, such as 0.1 or 10%"),
  EXCEPT("PLACES", "Not in a call whose stack holds one of these classes, methods or lines"),
  COUNT("N", "At most so many times in this process"),
  DIRECTION(
      "in|out|both",
      "Which bytes, as the struck end sees them; for a partition, out is towards host"),
  AFTER("SIZE", "From this offset of the stream on"),
  UNTIL("SIZE", "Up to this offset"),
  AT("SIZE", "Only at this offset"),
  MAX("SIZE", "The most that a shortened call moves"),
  TIME("DURATION", "How long it lasts; for reset and eof, the silence that comes first"),
  JITTER("DURATION", "How much a latency varies, either way"),
  LIMIT("SIZE", "The bytes that move in a second"),
  SHARED("BOOL", "false gives each connection the whole limit"),
  HURRY("DURATION", "A held read with a longer timeout times out after this"),
  READ("N", "Wait for the Nth read that moves bytes"),
  WRITE("N", "Wait for the Nth write that moves bytes"),
  CONTAINS("TEXT", "Wait for the call whose bytes complete this text"),
  REQUEST(
      "TEXT",
      "Strike before the server sees a request that begins so, such as COMMIT or POST /pay"),
  ANSWER("TEXT", "Strike the answer to such a request, once the server has done the work");

  public final String label;

  /** What its value looks like. */
  public final String form;

  public final String meaning;

  FaultKey(String form, String meaning) {
    this.label = name().toLowerCase(Locale.ROOT);
    this.form = form;
    this.meaning = meaning;
  }
}
