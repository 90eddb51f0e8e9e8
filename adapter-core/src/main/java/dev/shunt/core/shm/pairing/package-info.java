/** Finds the peer's agent, and agrees with it on the memory for a connection's rings. */
@NullMarked
package dev.shunt.core.shm.pairing;

import org.jspecify.annotations.NullMarked;
