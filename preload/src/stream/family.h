// What becomes of connections when the process forks, starts another program, or exits.
#pragma once

#include "stream/connection.h"

// Comes once, as the library loads.
void family_start(void);

// The connection is ending in this process, under its lock.
void family_leave(struct connection *connection);

// A new program knows nothing of the rings, so the sockets that it inherits are exposed. It takes
// the place of this one, or runs beside it.
enum start { REPLACING, BESIDE };
void family_before_start(enum start start);
void family_after_start(enum start start);

void family_exit(void);
