/** Programs that get into trouble on demand, and their peers. */
@NullMarked
package dev.shunt.apps.incidents;

import org.jspecify.annotations.NullMarked;
