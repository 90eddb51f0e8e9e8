// One direction's shared memory.
#pragma once

#include "shared/layout.h"

struct ring {
  struct control *control;
  unsigned char *bytes;
  size_t capacity;
};

enum { RING_DAMAGED = -1 };

static inline bool gate_admits(uint64_t gate) {
  return state_of(gate) == GATE_OPEN || state_of(gate) == GATE_INVITED;
}

// How many bytes lie between two packed words, or RING_DAMAGED.
static inline int64_t ring_span(const struct ring *ring, uint64_t head, uint64_t gate) {
  int64_t span = beyond(gate, head & ~UINT64_C(7)) >> 3;
  bool sound = is_intact(gate) && is_intact(head) && span >= 0 && span <= (int64_t)ring->capacity;
  return sound ? span : RING_DAMAGED;
}

// What the writer has put in and the reader has not taken; 0 if the words are damaged.
size_t ring_unread(const struct ring *ring);

// Lets no more bytes in until the next invitation. Returns whether the gate admitted them.
bool ring_seal(const struct ring *ring);

// Lets no more bytes in at all.
void ring_retire(const struct ring *ring);

// Makes a ring that nobody uses as good as new.
void ring_reset(const struct ring *ring);
void ring_wipe(const struct ring *ring);
