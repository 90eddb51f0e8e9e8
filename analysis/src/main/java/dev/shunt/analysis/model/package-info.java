/** A recorded run: its processes and connections in memory, and its records as a stream. */
@NullMarked
package dev.shunt.analysis.model;

import org.jspecify.annotations.NullMarked;
