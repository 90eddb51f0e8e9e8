/** What Linux gives a process: its files in {@code /proc}, and memory outside the heap. */
@NullMarked
package dev.shunt.core.os;

import org.jspecify.annotations.NullMarked;
