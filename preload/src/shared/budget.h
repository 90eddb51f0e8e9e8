// How much shared memory this process may still take. The functions need the store's lock.
#pragma once

#include "base/basics.h"

extern int64_t budget_used;

// Whether so much is within its limits. The second also asks whether shm-dir can take it.
bool budget_can_charge(size_t bytes);
bool budget_has_room_for(size_t bytes);

// Whether so much could go to one connection and leave plenty for the others.
bool budget_can_spare(size_t bytes);

// Whether the cgroup has filled up so far that even busy connections must give way.
bool budget_is_overdrawn(void);

// Gives a file its pages: on a full tmpfs, the first touch of a sparse one would be a SIGBUS.
int budget_reserve(int file, size_t offset, size_t length);

// Whether a file may be so long. Beyond its limit the kernel would kill the process.
bool budget_allows_file_of(size_t length);
