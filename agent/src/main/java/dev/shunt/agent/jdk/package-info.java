/** The front end for the JDK's own sockets: turns their hooked calls into calls on the layers. */
@NullMarked
package dev.shunt.agent.jdk;

import org.jspecify.annotations.NullMarked;
