/** Why a run hung or broke. {@link dev.shunt.analysis.explain.Explanation} is the way in. */
@NullMarked
package dev.shunt.analysis.explain;

import org.jspecify.annotations.NullMarked;
