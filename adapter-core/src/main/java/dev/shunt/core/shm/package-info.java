/** The layer that joins the ring, pairing, waiting and status, each of which is a package below. */
@NullMarked
package dev.shunt.core.shm;

import org.jspecify.annotations.NullMarked;
