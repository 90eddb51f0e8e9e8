// This process's file: its lock shows that the process is alive, and `shunt stat` reads the rest.
// The mapping holds the lock, so no descriptor is kept. The functions need the store's lock.
#pragma once

#include "shared/endpoint.h"
#include "shared/layout.h"

// NULL until the process has a file. It keeps its address if the file is replaced.
extern _Atomic(struct status *) status;

bool status_is_shown(void);
int status_show(void);

// NULL if there is no room.
struct status_slot *status_list(const struct endpoint *local, const struct endpoint *peer);
void status_unlist(struct status_slot *slot);

// Removes the file. Unless that is for good, the next pairing makes another.
void status_remove(bool for_good);

// In a child of fork(), which has no such mapping.
void status_forget(void);

// Puts zeroes in place of a truncated file, if the address is in it. It needs no lock.
bool status_mend(void *address);
