/** Looks after the segments: how many there may be, their reuse, and giving them back. */
@NullMarked
package dev.shunt.core.shm.memory;

import org.jspecify.annotations.NullMarked;
