/** Keeps TCP's behaviour for a layer that turns one call into several, or into none. */
@NullMarked
package dev.shunt.core.tcp;

import org.jspecify.annotations.NullMarked;
