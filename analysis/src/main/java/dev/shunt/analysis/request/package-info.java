/** The one notion of a request, which every command shares. */
@NullMarked
package dev.shunt.analysis.request;

import org.jspecify.annotations.NullMarked;
