// Decides when a connection is busy enough to repay pairing, as the adapter's BusyMeter does.
#pragma once

#include "stream/connection.h"

// Comes every few calls. Returns whether it is busy.
bool busy_observe(struct stream *stream);

void busy_restart(struct stream *stream);

// The threshold rises while connections keep ending just after they have become busy.
void busy_note_close(const struct stream *stream);
