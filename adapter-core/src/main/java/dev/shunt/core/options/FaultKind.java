package dev.shunt.core.options;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What can be made to go wrong. {@code docs/faults.md} describes each. */
public enum FaultKind {
  // Legal: a correct program survives these. The numbers are the default rate and time.
  SHORT_READ(true, 0.5, 0, "after until at max", "A read returns less than has arrived"),
  SHORT_WRITE(true, 0.5, 0, "after until at max", "A non-blocking write takes only part"),
  ZERO_WRITE(true, 0.2, 0, "after until at", "A non-blocking write takes nothing, once"),
  FULL_BUFFER(true, 0.02, 20, "after until at time", "A short write leaves no room for a while"),
  SPLIT(true, 0.5, 1, "after until at time", "A gather goes out buffer by buffer"),
  EMPTY_READ(true, 0.2, 0, "after until at", "A non-blocking read returns nothing, once"),
  MERGE(true, 0.05, 10, "after until at time", "A read lingers, and returns later messages too"),
  DELAY(true, 0.02, 2, "after until at time direction", "A read or write starts late"),
  CONNECT_NOW(true, 0.5, 0, "", "A non-blocking connect completes at once"),
  CONNECT_LATE(true, 0.5, 20, "time", "A non-blocking connect stays pending"),

  // Hard: asked for by name.
  CONNECT_ABORTED(false, 1, 0, "count", "A connect fails without an attempt"),
  CONNECT_REFUSED(false, 1, 0, "count", "A connect is refused"),
  CONNECT_TIMEOUT(false, 1, 127_000, "count time", "A connect gets no answer"),
  RESET(false, 1, 0, "count after direction time request answer", "Both ends see a reset"),
  EOF(false, 1, 0, "count after direction time request answer", "One direction ends"),
  WRITE_ERROR(false, 1, 0, "count after request", "A write fails with a broken pipe"),
  STALL(false, 1, 86_400_000, "count after direction time hurry request answer", "Nothing moves"),
  LATE(
      false,
      1,
      86_400_000,
      "count after time hurry request answer",
      "One answer arrives just after the caller's timeout"),
  LATENCY(false, 1, 50, "time jitter direction", "Bytes arrive late"),
  BANDWIDTH(false, 1, 0, "limit shared direction", "Bytes move no faster than the limit"),
  SLOW_CLOSE(false, 1, 1000, "time direction", "The end of the stream arrives late"),
  FLAKY(false, 0.1, 0, "count request answer", "A share of the requests meets a reset"),
  DOWN(false, 1, 86_400_000, "time", "The server has gone: resets, and then refusals"),
  BLACKHOLE(
      false, 1, 86_400_000, "time direction hurry", "Silence, and connects that get no answer"),
  PARTITION(
      false,
      1,
      86_400_000,
      "time direction hurry",
      "The same between the nodes of from and those of host");

  public static final List<String> COMMON_KEYS =
      List.of("port", "host", "from", "side", "process", "connection", "rate", "except");

  public final boolean legal;

  /** Such as {@code short-read}. */
  public final String label;

  public final String meaning;
  final double defaultRate;
  final long defaultMillis;

  private final String ownKeys;

  FaultKind(boolean legal, double defaultRate, long defaultMillis, String ownKeys, String meaning) {
    this.legal = legal;
    this.label = name().toLowerCase(Locale.ROOT).replace('_', '-');
    this.defaultRate = defaultRate;
    this.defaultMillis = defaultMillis;
    this.ownKeys = ownKeys;
    this.meaning = meaning;
  }

  /** The keys that it takes besides the common ones. */
  public List<String> ownKeys() {
    List<String> keys = new ArrayList<>();
    if (!ownKeys.isEmpty()) {
      keys.addAll(List.of(ownKeys.split(" ", -1)));
    }
    if (keys.contains("after")) {
      keys.addAll(affectsInput() ? List.of("read") : List.of());
      keys.addAll(affectsOutput() ? List.of("write") : List.of());
      keys.add("contains");
    }
    return keys;
  }

  List<String> keys() {
    List<String> keys = new ArrayList<>(COMMON_KEYS);
    keys.addAll(ownKeys());
    return keys;
  }

  /** The kinds that carry it out. */
  List<FaultKind> parts() {
    if (this == DOWN) {
      return List.of(RESET, CONNECT_REFUSED);
    }
    return isOutage() ? List.of(STALL, CONNECT_TIMEOUT) : List.of(this == FLAKY ? RESET : this);
  }

  /** Whether it lasts for one stretch of time, which all its connections share. */
  public boolean isOutage() {
    return this == DOWN || this == BLACKHOLE || this == PARTITION;
  }

  /** Whether it keeps every byte back for a while. */
  public boolean holds() {
    return this == STALL || this == LATE;
  }

  /** Whether it ends the connection, or one direction of it. */
  public boolean ends() {
    return this == RESET || this == EOF || this == WRITE_ERROR;
  }

  /** Whether a call that it strikes moves only part of its bytes. */
  boolean cuts() {
    return this == SHORT_READ || this == SHORT_WRITE || this == FULL_BUFFER;
  }

  /** Whether it can act on reads. */
  boolean affectsInput() {
    return this != SHORT_WRITE
        && this != ZERO_WRITE
        && this != FULL_BUFFER
        && this != SPLIT
        && this != WRITE_ERROR;
  }

  /** Whether it can act on writes. */
  boolean affectsOutput() {
    return this != SHORT_READ && this != EMPTY_READ && this != MERGE && this != LATE;
  }
}
