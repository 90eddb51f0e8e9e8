/** The site on Tomcat. */
@NullMarked
package dev.shunt.apps.tomcat;

import org.jspecify.annotations.NullMarked;
