/** The layer that connects to a server's Unix socket in place of its port. */
@NullMarked
package dev.shunt.core.redirect;

import org.jspecify.annotations.NullMarked;
