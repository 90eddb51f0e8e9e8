/**
 * Injects faults into the TCP connections of a JUnit Jupiter test, in the test's own JVM.
 *
 * <p>{@link dev.shunt.junit.Shake} reruns a test under faults that a correct program survives.
 * {@link dev.shunt.junit.WithFaults} lets a test break its connections where it likes. Both load
 * Shunt's agent by themselves, and need 64-bit Linux and a JDK from 17 on.
 */
@NullMarked
package dev.shunt.junit;

import org.jspecify.annotations.NullMarked;
