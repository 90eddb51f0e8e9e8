/** The site on Spring MVC. */
@NullMarked
package dev.shunt.apps.mvc;

import org.jspecify.annotations.NullMarked;
