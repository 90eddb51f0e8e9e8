/** The hooks in TLS, for the option {@code plaintext}. */
@NullMarked
package dev.shunt.agent.tls;

import org.jspecify.annotations.NullMarked;
