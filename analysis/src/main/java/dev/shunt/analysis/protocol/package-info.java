/**
 * Decoders, which cut a connection's bytes into requests. They know nothing of traces. Those of
 * HTTP need Netty, which only the command has: they load with the first payload, and a test's trace
 * has none.
 */
@NullMarked
package dev.shunt.analysis.protocol;

import org.jspecify.annotations.NullMarked;
