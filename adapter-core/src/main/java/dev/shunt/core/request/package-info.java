/**
 * Follows the requests that this JVM sends, for faults that wait for one and tests that count them.
 */
@NullMarked
package dev.shunt.core.request;

import org.jspecify.annotations.NullMarked;
