// The segments that this process has mapped: in use by a connection, or kept as spares for the
// next one to the same server. Functions that change which there are need the store's lock.
#pragma once

#include "base/pool.h"
#include "shared/endpoint.h"
#include "shared/ring.h"

#include <sys/types.h>

struct connection;

struct segment {
  struct pooled pooled;
  // NULL while this record is free.
  _Atomic(struct header *) header;
  // NULL in a spare.
  _Atomic(struct connection *) user;
  // It tells the segments of one connection apart, in a child of fork() too.
  uint64_t number;
  size_t mapped_bytes;
  size_t charged_bytes;
  // 0 until it is agreed.
  size_t ring_bytes;
  enum role role;
  // Of this end's offer, while that may have a name; else 0.
  ino_t offered_inode;
  // It has served an earlier connection, and so has its rings.
  bool is_borrowed;
  bool is_reusable;
  // Which connections may take it over.
  bool is_servers;
  struct endpoint server;
  int fruitless_leases;
  int64_t spare_since;
  struct segment *next_spare;
};

extern struct pool segments;
extern atomic_int segment_count;

static inline size_t segment_size(size_t ring_bytes) {
  return PAGE + 2 * ring_bytes;
}

struct ring segment_ring(const struct segment *segment, bool outbound);

// NULL if the process has too many, or no memory.
struct segment *segment_map(int file, size_t ring_bytes, enum role role);
void segment_charge(struct segment *segment, size_t bytes);

// Only unmaps it, as it is another's to drop.
void segment_unmap(struct segment *segment);

// Tells the peer that this end will never use it again, and unmaps it.
void segment_drop(struct segment *segment);

// Keeps it as a spare, or else drops it. `used` is false for a proposal that was withdrawn.
void segment_shelve(struct segment *segment, bool used, bool fruitful);

bool segment_has_spare_for(bool is_server, const struct endpoint *server);

// A client proposes a spare to its server, and a server accepts the proposal of this client.
struct segment *segment_borrow(bool is_server, const struct endpoint *server,
                               const struct endpoint *client, int stamp);

// Fails if the server has accepted. It needs no lock.
bool segment_withdraw_proposal(struct segment *segment);

// Drops the spares that are so old, or that the peer has dropped.
void segment_expire_spares(int64_t age);

// In a child of fork(), whose parent keeps them.
void segment_forget_spares(void);

// Puts zeroes in place of a truncated file, if the address is in one. It needs no lock.
bool segment_mend(void *address);
