#include "shared/segment.h"

#include "shared/budget.h"

#include <string.h>
#include <sys/mman.h>

// A quarter of the mappings that the kernel usually allows.
enum { MAX_SEGMENTS = 16384, MAX_FRUITLESS_LEASES = 4 };

struct pool segments = {.object_size = sizeof(struct segment)};
atomic_int segment_count;

// The newest is taken first, so that the rest expire.
static struct segment *spares;

struct ring segment_ring(const struct segment *segment, bool outbound) {
  size_t index = outbound == (segment->role == OFFERER) ? 0 : 1;
  struct header *header = segment->header;
  return (struct ring){&header->controls[index],
                       (unsigned char *)header + PAGE + index * segment->ring_bytes,
                       segment->ring_bytes};
}

struct segment *segment_map(int file, size_t ring_bytes, enum role role) {
  struct segment *segment = segment_count < MAX_SEGMENTS ? pool_take(&segments) : NULL;
  if (!segment) {
    return NULL;
  }
  void *mapped = mmap(NULL, segment_size(ring_bytes), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (mapped == MAP_FAILED) {
    pool_put(&segments, segment);
    return NULL;
  }
  memset(&segment->number, 0, sizeof *segment - offsetof(struct segment, number));
  segment->mapped_bytes = segment_size(ring_bytes);
  segment->role = role;
  segment->header = mapped;
  segment_count++;
  return segment;
}

void segment_charge(struct segment *segment, size_t bytes) {
  budget_used += (int64_t)bytes - (int64_t)segment->charged_bytes;
  segment->charged_bytes = bytes;
}

void segment_unmap(struct segment *segment) {
  segment_charge(segment, 0);
  segment->user = NULL;
  munmap(atomic_exchange(&segment->header, NULL), segment->mapped_bytes);
  segment_count--;
  pool_put(&segments, segment);
}

void segment_drop(struct segment *segment) {
  publish(&segment->header->lease, packed(0, LEASE_DROPPED));
  segment_unmap(segment);
}

static enum lease_state lease_state(uint64_t lease) {
  return is_intact(lease) ? state_of(lease) : LEASE_DROPPED;
}

static bool move_lease(struct header *header, uint64_t lease, enum lease_state from,
                       enum lease_state to) {
  return lease_state(lease) == from &&
         replace(&header->lease, lease, packed(number_of(lease) + (to == LEASE_PROPOSED), to));
}

// Returns whether another connection may follow. The last to leave wipes.
static bool leave(struct segment *segment) {
  struct header *header = segment->header;
  if (move_lease(header, header->lease, LEASE_IN_USE, LEASE_ONE_LEFT)) {
    return true;
  }
  if (lease_state(header->lease) != LEASE_ONE_LEFT) {
    return false;
  }
  for (int end = 0; end < 2; end++) {
    struct ring ring = segment_ring(segment, end);
    ring_wipe(&ring);
    publish(&header->answers[end], ANSWER_NONE);
  }
  return move_lease(header, header->lease, LEASE_ONE_LEFT, LEASE_FREE);
}

void segment_shelve(struct segment *segment, bool used, bool fruitful) {
  segment->fruitless_leases = fruitful ? 0 : segment->fruitless_leases + 1;
  if (!segment->is_reusable || segment->header->given_back ||
      segment->fruitless_leases >= MAX_FRUITLESS_LEASES || (used && !leave(segment))) {
    segment_drop(segment);
    return;
  }
  segment->user = NULL;
  segment->spare_since = clock_now();
  segment->next_spare = spares;
  spares = segment;
}

// A server loads the lease first, so the endpoint is that of the very proposal that it takes.
static bool take_lease(struct header *header, bool is_server, const uint64_t proposal[3]) {
  uint64_t lease = header->lease;
  if (lease_state(lease) != (is_server ? LEASE_PROPOSED : LEASE_FREE)) {
    return false;
  }
  for (int i = 0; i < 3; i++) {
    if (!is_server) {
      publish(&header->proposal[i], proposal[i]);
    } else if (header->proposal[i] != proposal[i]) {
      return false;
    }
  }
  return move_lease(header, lease, lease_state(lease), is_server ? LEASE_IN_USE : LEASE_PROPOSED);
}

static bool is_for(const struct segment *spare, bool is_server, const struct endpoint *server) {
  return spare->is_servers == is_server && endpoint_equals(&spare->server, server);
}

bool segment_has_spare_for(bool is_server, const struct endpoint *server) {
  const struct segment *spare = spares;
  while (spare && !is_for(spare, is_server, server)) {
    spare = spare->next_spare;
  }
  return spare != NULL;
}

struct segment *segment_borrow(bool is_server, const struct endpoint *server,
                               const struct endpoint *client, int stamp) {
  uint64_t proposal[3] = {(uint64_t)stamp << 16 | client->port};
  memcpy(&proposal[1], client->address, sizeof client->address);
  for (struct segment **link = &spares; *link; link = &(*link)->next_spare) {
    struct segment *spare = *link;
    if (is_for(spare, is_server, server) && take_lease(spare->header, is_server, proposal)) {
      *link = spare->next_spare;
      spare->role = is_server ? JOINER : OFFERER;
      spare->is_borrowed = true;
      return spare;
    }
  }
  return NULL;
}

bool segment_withdraw_proposal(struct segment *segment) {
  struct header *header = segment->header;
  return segment->is_borrowed && segment->role == OFFERER &&
         move_lease(header, header->lease, LEASE_PROPOSED, LEASE_FREE);
}

void segment_expire_spares(int64_t age) {
  int64_t now = clock_now();
  for (struct segment **link = &spares; *link;) {
    struct segment *spare = *link;
    if (now - spare->spare_since >= age || lease_state(spare->header->lease) == LEASE_DROPPED) {
      *link = spare->next_spare;
      segment_drop(spare);
    } else {
      link = &spare->next_spare;
    }
  }
}

void segment_forget_spares(void) {
  while (spares) {
    struct segment *spare = spares;
    spares = spare->next_spare;
    segment_unmap(spare);
  }
}

bool segment_mend(void *address) {
  POOL_EACH(segments, struct segment, segment) {
    struct header *header = segment->header;
    if (header && (uintptr_t)address - (uintptr_t)header < segment->mapped_bytes) {
      return mmap(header, segment->mapped_bytes, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
    }
  }
  return false;
}
