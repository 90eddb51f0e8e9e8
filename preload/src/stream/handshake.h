// One end's moves on a segment's first page. They need the connection's lock, and take the store's.
#pragma once

#include "stream/connection.h"

// Where a move leaves the pairing. A reason of REASON_NONE keeps the one that it has.
struct move {
  enum pairing_state state;
  enum reason reason;
};

// Joins the peer's offer, or else makes one. QUIET asks for another try.
struct move handshake_meet(struct connection *connection);

// Only looks for the peer's offer. An end without room claims it so that it can say why.
struct move handshake_look(struct connection *connection);

// Proposes a spare, or accepts the peer's in place of any offer of this end's own.
struct move handshake_borrow(struct connection *connection);

struct move handshake_take_answer(struct connection *connection);

// Whether nobody could answer. A server with Shunt has a file from its first such client on.
bool handshake_is_hopeless(struct connection *connection);

// Leaves before the rings are attached. Returns whether the peer had said yes.
bool handshake_abandon(struct connection *connection);
