/** An echo service on grpc-java. */
@NullMarked
package dev.shunt.apps.grpc;

import org.jspecify.annotations.NullMarked;
