/** A conversation beside other agents. */
@NullMarked
package dev.shunt.apps.agents;

import org.jspecify.annotations.NullMarked;
