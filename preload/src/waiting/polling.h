// poll() and select() on sets that may hold connections.
#pragma once

#include "base/basics.h"

#include <poll.h>
#include <sys/select.h>

// Whether the set waits for a connection's input. If not, the call is to be forwarded.
bool polling_concerns_poll(const struct pollfd *fds, nfds_t count);
bool polling_concerns_select(int limit, const fd_set *readable);

// These enter and leave, and return as the C library does.
int polling_poll(struct pollfd *fds, nfds_t count, int64_t timeout, const sigset_t *mask);
int polling_select(int limit, fd_set *sets[3], int64_t timeout, const sigset_t *mask);
