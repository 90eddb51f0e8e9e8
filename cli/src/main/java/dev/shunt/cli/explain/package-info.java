/** The command that prints why a run hung or broke. */
@NullMarked
package dev.shunt.cli.explain;

import org.jspecify.annotations.NullMarked;
