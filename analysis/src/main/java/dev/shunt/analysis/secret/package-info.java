/**
 * Masks credentials in payload. Each recogniser goes by the bytes that lead up to a secret, and
 * needs no connection's start. So it works after an attach, and however the calls cut a message.
 */
@NullMarked
package dev.shunt.analysis.secret;

import org.jspecify.annotations.NullMarked;
