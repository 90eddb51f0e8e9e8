// The processor time of the JITs of the JVMs that this process has paired with. Compiling ends by
// itself, so it is no reason to stop spinning.
#pragma once

#include "base/basics.h"

// It takes the store's lock. The id is only the peer's word.
void compilers_note_peer(uint64_t pid);

// Their part of the cores since the last call. It needs the store's lock.
double compilers_share(int64_t now);
