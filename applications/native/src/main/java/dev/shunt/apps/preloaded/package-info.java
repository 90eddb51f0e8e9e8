/** Jobs whose client is no JVM. */
@NullMarked
package dev.shunt.apps.preloaded;

import org.jspecify.annotations.NullMarked;
