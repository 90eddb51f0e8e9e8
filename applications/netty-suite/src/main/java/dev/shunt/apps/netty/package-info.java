/** Runs Netty's own socket tests. */
@NullMarked
package dev.shunt.apps.netty;

import org.jspecify.annotations.NullMarked;
