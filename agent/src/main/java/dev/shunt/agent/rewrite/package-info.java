/** Applies hooks to classes, with Byte Buddy's ASM, and defines the bridge that they call. */
@NullMarked
package dev.shunt.agent.rewrite;

import org.jspecify.annotations.NullMarked;
