/** The site on Spring WebFlux. */
@NullMarked
package dev.shunt.apps.webflux;

import org.jspecify.annotations.NullMarked;
