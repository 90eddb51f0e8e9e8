/** Memory and descriptors, through the JDK's internals. Both front ends use them. */
@NullMarked
package dev.shunt.agent.system;

import org.jspecify.annotations.NullMarked;
