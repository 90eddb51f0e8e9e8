/** Moves a connection's bytes: the ring, its gate, and the readers, writers and selectors at it. */
@NullMarked
package dev.shunt.core.shm.ring;

import org.jspecify.annotations.NullMarked;
