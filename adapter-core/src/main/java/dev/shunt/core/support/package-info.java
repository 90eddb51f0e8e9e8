/** Plumbing that knows nothing of sockets. */
@NullMarked
package dev.shunt.core.support;

import org.jspecify.annotations.NullMarked;
