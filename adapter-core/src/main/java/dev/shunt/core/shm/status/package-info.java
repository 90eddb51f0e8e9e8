/** Tells {@code shunt stat}, JMX and the log what each connection is doing. */
@NullMarked
package dev.shunt.core.shm.status;

import org.jspecify.annotations.NullMarked;
