// One connection's way to a segment and back, as the state machine that docs/protocol.md gives. It
// never waits. All of it is under the connection's lock.
#pragma once

#include "stream/connection.h"

void pairing_begin(struct connection *connection);
void pairing_step(struct connection *connection);

// Comes before each read and write.
static inline void pairing_advance(struct connection *connection) {
  if (connection->stream->pairing.calls_to_spare-- <= 0) {
    pairing_step(connection);
  }
}

// The keeper's turn. The segment goes back once the connection has been idle for so many.
void pairing_tick(struct connection *connection, int idle_ticks);

// Gives up a handshake, or gives the rings back once they are empty. Only REASON_IDLE lets it pair
// again.
void pairing_leave(struct connection *connection, enum reason reason);

// Drops the rings at once, whatever they hold, as the connection is over.
void pairing_stop(struct connection *connection, enum reason reason);

// Comes before a fork(). Only a segment that is attached is shared with the child.
void pairing_share(struct connection *connection);

// Unmaps a segment that another holder of the socket has left.
void pairing_follow_family(struct connection *connection);

// The socket's last holder is about to close it. Other threads may still read what is left.
void pairing_close(struct connection *connection);

// Comes last, and keeps the segment as a spare if it can.
void pairing_release(struct connection *connection);
