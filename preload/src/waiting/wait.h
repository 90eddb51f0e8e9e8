// The loop that poll(), select() and epoll_wait() share: it spins over the gates, asks the kernel
// between, and closes them before it sleeps.
#pragma once

#include "stream/gate.h"

struct wait;

// How to wait on one kind of set. Counts are those of the program's call, or a negated errno.
struct wait_kind {
  // Whether any of its connections has rings, as far as that can be told without their locks.
  bool (*has_rings)(struct wait *wait);
  // Returns whether a gate admits bytes.
  bool (*invite)(struct wait *wait);
  // Counts the thread as asleep, then closes the gates. Returns the most urgent input.
  enum input (*begin_sleep)(struct wait *wait);
  void (*end_sleep)(struct wait *wait);
  // The real call. With time to wait, it is made from outside.
  int (*ask_kernel)(struct wait *wait, int64_t nanos, const sigset_t *mask);
  // Tells its set from others, and readies an answer with no events. 0 if it cannot.
  uint64_t (*fingerprint)(struct wait *wait);
  // Adds what the rings hold to the kernel's answer.
  int (*add_rings)(struct wait *wait, int count);
};

struct wait {
  const struct wait_kind *kind;
  // If there is one, it is held except during a pause or a sleep.
  pthread_mutex_t *lock;
  const sigset_t *mask;
  // These are set by add_rings.
  bool has_found_ring_bytes;
  bool is_kernel_due;
};

// The thread must be inside. The timeout is in nanoseconds, or FOREVER.
int wait_for_events(struct wait *wait, int64_t timeout);

// For add_rings. Returns whether the connection's next byte is in its ring.
bool wait_looks_at(struct wait *wait, struct connection *connection);
