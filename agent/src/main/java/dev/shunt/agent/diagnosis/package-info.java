/** Faults and tracing, which can join a running JVM and leave it again. */
@NullMarked
package dev.shunt.agent.diagnosis;

import org.jspecify.annotations.NullMarked;
