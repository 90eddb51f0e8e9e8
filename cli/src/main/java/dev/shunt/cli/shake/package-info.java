/** Runs a command for the search, and prints what that finds. */
@NullMarked
package dev.shunt.cli.shake;

import org.jspecify.annotations.NullMarked;
