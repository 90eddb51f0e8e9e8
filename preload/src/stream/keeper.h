// The thread that does for a segment what an idle connection cannot: it gives memory back, and
// answers a peer that recalls its bytes. It starts when a peer is first found, and ends when the
// process has no segment left.
#pragma once

#include "base/basics.h"

#define KEEPER_TICK (100 * MILLISECOND)

extern atomic_bool keeper_is_running;

// It needs the store's lock. Returns whether the thread runs.
bool keeper_start(void);

// The same without that lock, for a child of fork() that goes on with its parent's rings.
bool keeper_ensure(void);
