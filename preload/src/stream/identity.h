// What the two ends of a connection know it by, and whether this end may pair. All of it is under
// the connection's lock.
#pragma once

#include "stream/connection.h"

// Comes before the connect. A time to live that the program has chosen stays.
void identity_stamp(struct connection *connection, const struct endpoint *peer);

// Whether an accepted socket's client may have Shunt. It needs no connection, and keeps errno.
bool identity_is_stamped(int fd);

// Learns the endpoints. It fails until the socket has connected.
bool identity_describe(struct connection *connection);

// Why it can never pair, or REASON_NONE.
enum reason identity_obstacle(struct connection *connection);

// The same just before it says yes, when a peer is known to be there.
enum reason identity_late_obstacle(struct connection *connection);

bool identity_is_connected(const struct connection *connection);

// False if the descriptor has been closed unseen since it began to pair.
bool identity_is_current(const struct connection *connection);
