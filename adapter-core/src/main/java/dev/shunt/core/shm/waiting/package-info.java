/** Decides whether a thread that waits for the ring spins or sleeps. */
@NullMarked
package dev.shunt.core.shm.waiting;

import org.jspecify.annotations.NullMarked;
