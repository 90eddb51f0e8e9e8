/** Reads connections as requests and answers, by their turns of direction. */
@NullMarked
package dev.shunt.analysis.exchange;

import org.jspecify.annotations.NullMarked;
