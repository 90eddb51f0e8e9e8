// The thread that does for a segment what an idle connection cannot: it gives memory back, and
// answers a peer that recalls its bytes. It starts when a peer is first found, and ends when the
// process has no segment left.
#pragma once

#include "base/basics.h"

#define KEEPER_TICK (100 * MILLISECOND)

extern atomic_bool keeper_is_running;
extern atomic_bool keeper_is_wanted;

// No gate may open without it. If it does not run, the next read or write starts it.
static inline bool keeper_runs(void) {
  if (!keeper_is_running) {
    keeper_is_wanted = true;
  }
  return keeper_is_running;
}

// No lock may be held, as it allocates: a fork() may hold the allocator's and wait for that one.
void keeper_start(void);

static inline void keeper_start_if_wanted(void) {
  if (keeper_is_wanted) {
    keeper_start();
  }
}
