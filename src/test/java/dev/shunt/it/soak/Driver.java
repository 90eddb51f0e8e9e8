package dev.shunt.it.soak;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A way of waiting for sockets. */
interface Driver {
  /** Runs the dialogue until it is done, or until what the result holds has ended it. */
  CompletableFuture<Optional<IOException>> run(Dialogue dialogue);
}
