/** What passes through TLS, for the option {@code plaintext}. */
@NullMarked
package dev.shunt.core.tls;

import org.jspecify.annotations.NullMarked;
