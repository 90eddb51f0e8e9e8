/**
 * Decoders, which cut a connection's bytes into requests. They know nothing of traces, and the
 * agent runs them too. Those of HTTP need Netty, which a test's class path lacks: they load with
 * the first payload, and a test's trace has none.
 */
@NullMarked
package dev.shunt.analysis.protocol;

import org.jspecify.annotations.NullMarked;
