package dev.shunt.analysis.exchange;

/**
 * An exchange with all the time that was spent waiting for its answer.
 *
 * @param end when the wait ended, or was last known to go on
 * @param finished false if the answer, or its rest, never came
 */
public record Timed(Exchange exchange, long nanos, long end, boolean finished) {}
