/** The site on Jetty. */
@NullMarked
package dev.shunt.apps.jetty;

import org.jspecify.annotations.NullMarked;
