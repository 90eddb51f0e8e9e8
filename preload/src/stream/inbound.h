// Reads one connection: merges TCP and the ring back into one stream.
#pragma once

#include "stream/call.h"

ssize_t inbound_read(struct call *call);

// What FIONREAD reports, given the kernel's count.
size_t inbound_available(struct connection *connection, size_t in_kernel);
