/** Reruns a command or a test under faults, and shrinks its failures. */
@NullMarked
package dev.shunt.analysis.search;

import org.jspecify.annotations.NullMarked;
