// Takes the bytes that have arrived, from TCP and the ring in the order of the stream. Nothing here
// waits or releases the connection's lock.
#pragma once

#include "stream/call.h"

// Takes all that it can, as a program that waits for edges counts on. It returns what recv() would,
// and needs the rings.
ssize_t merge_take(struct call *call);

// Books the result of a read from the kernel, and returns what the program is to get.
ssize_t merge_count_tcp(struct call *call, ssize_t count);
