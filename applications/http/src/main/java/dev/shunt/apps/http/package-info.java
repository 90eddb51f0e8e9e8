/** One small site that every web server offers, and the JDK's HTTP clients that visit it. */
@NullMarked
package dev.shunt.apps.http;

import org.jspecify.annotations.NullMarked;
