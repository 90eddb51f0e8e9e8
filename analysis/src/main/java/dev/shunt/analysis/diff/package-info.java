/** Compares two runs. {@link dev.shunt.analysis.diff.Comparison} is the way in. */
@NullMarked
package dev.shunt.analysis.diff;

import org.jspecify.annotations.NullMarked;
