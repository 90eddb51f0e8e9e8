/** Finds the agent at a connection's other end, and agrees with it on a segment. */
@NullMarked
package dev.shunt.core.shm.pairing;

import org.jspecify.annotations.NullMarked;
