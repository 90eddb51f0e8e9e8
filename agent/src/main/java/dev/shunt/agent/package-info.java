/** Starts an agent: reads its options, stacks its layers and installs the front ends. */
@NullMarked
package dev.shunt.agent;

import org.jspecify.annotations.NullMarked;
