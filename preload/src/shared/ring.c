#include "shared/ring.h"

#include <string.h>

// Bounds a loop that a peer could keep going by its stores. The next use finds the damage.
enum { MAX_TRIES = 1 << 20 };

size_t ring_unread(const struct ring *ring) {
  uint64_t head = ring->control->head;
  int64_t span = ring_span(ring, head, ring->control->gate);
  return (size_t)MAX(span, 0);
}

bool ring_seal(const struct ring *ring) {
  for (int tries = 0; tries < MAX_TRIES; tries++) {
    uint64_t gate = ring->control->gate;
    if (!is_intact(gate) || !gate_admits(gate)) {
      break;
    }
    if (replace(&ring->control->gate, gate, packed(number_of(gate), GATE_SEALED))) {
      return true;
    }
  }
  return false;
}

void ring_retire(const struct ring *ring) {
  for (int tries = 0; tries < MAX_TRIES; tries++) {
    uint64_t gate = ring->control->gate;
    if (!is_intact(gate) ||
        replace(&ring->control->gate, gate, packed(number_of(gate), GATE_RETIRED))) {
      break;
    }
  }
}

void ring_reset(const struct ring *ring) {
  struct control *control = ring->control;
  publish(&control->gate, packed(0, GATE_SHUT));
  publish(&control->tcp_count, checked(0));
  publish(&control->mark, checked(0));
  publish(&control->sample, sample_word(SAMPLE_NONE, 0));
  memset(control->sample_bytes, 0, SAMPLE_BYTES);
  publish(&control->head, packed(0, 0));
  publish(&control->recalled, 0);
  publish(&control->ended, 0);
}

void ring_wipe(const struct ring *ring) {
  // A writer may have copied a piece beyond the tail, and then lost its race for the gate.
  uint64_t gate = ring->control->gate;
  uint64_t used = is_intact(gate) ? number_of(gate) + MAX_PUBLISHED : ring->capacity;
  memset(ring->bytes, 0, MIN(used, ring->capacity));
  ring_reset(ring);
}
