// A connection's place in an epoll instance. A watch is *listed* while its poller must look at the
// ring, which is whenever that holds bytes or its gate admits them. All of a watch but its place in
// that list is under the connection's lock.
#pragma once

#include "stream/connection.h"

#include <sys/epoll.h>

// One epoll instance.
struct poller {
  struct pooled pooled;
  int descriptors;
  int waiters;
  atomic_int watch_count;
  // Threads that may be asleep on it, plus `nestings`.
  atomic_int sleepers;
  // The other waits that have it in their sets. Only those in `outer` can ever leave.
  int nestings;
  struct nesting {
    const struct poller *poller;
    int fd;
  } outer[2];
  atomic_bool is_nested_for_good;
  // It rises whenever its set may have changed.
  atomic_uint changes;
  // Those that were listed under their connection's lock alone.
  _Atomic(struct watch *) arrivals;
  struct watch *listed;
  // The last call had no room for a ring's event.
  bool owes_rings;
  int64_t next_review;
};

struct watch {
  struct pooled pooled;
  // NULL once it is dropped. If it is listed, its poller then puts it back.
  _Atomic(struct connection *) connection;
  struct poller *poller;
  struct watch *next_of_connection;
  struct watch *next_listed;
  int epoll_fd;
  int fd;
  struct epoll_event asked;
  // The count of ring bytes, read or not, at its last edge.
  uint64_t reported_bytes;
  bool is_listed;
  bool was_used;
  // The kernel has been asked for output too, so that it reports what only the ring holds.
  bool is_poked;
};

extern struct pool pollers;
extern struct pool watches;

static inline bool watch_wants_input(const struct watch *watch) {
  return watch->asked.events & (EPOLLIN | EPOLLRDNORM);
}

// A one-shot watch is listed only while it is known to be armed.
static inline bool watch_is_one_shot(const struct watch *watch) {
  return watch->asked.events & EPOLLONESHOT;
}

// Whether the ring, whose bytes come next, has something that this watch has yet to report.
bool watch_has_news(const struct watch *watch);
void watch_note_reported(struct watch *watch);

void watch_poke(struct watch *watch, bool is_poked);

// Follows a successful epoll_ctl(), under the poller's lock too. False if there is no memory.
bool watch_change(struct connection *connection, struct poller *poller, int epoll_fd, int fd,
                  const struct epoll_event *asked);

// Those of one poller, or with NULL of all.
void watches_drop_in(struct connection *connection, const struct poller *poller);
void watches_drop(struct connection *connection);

// Lists them all, and returns whether none may be slept on.
bool watches_admit_invitation(struct connection *connection);

// A paired connection has been read or written, so its pollers are to invite.
void watches_note_use(struct connection *connection);
