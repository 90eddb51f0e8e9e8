/** What the command and the JUnit extension share. */
@NullMarked
package dev.shunt.analysis;

import org.jspecify.annotations.NullMarked;
