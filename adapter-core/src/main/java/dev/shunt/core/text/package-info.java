/** Text for people, and stacks as text. */
@NullMarked
package dev.shunt.core.text;

import org.jspecify.annotations.NullMarked;
