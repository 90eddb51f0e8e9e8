/** The command that compares two runs. */
@NullMarked
package dev.shunt.cli.diff;

import org.jspecify.annotations.NullMarked;
