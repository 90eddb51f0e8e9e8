#include "waiting/polling.h"

#include "base/real.h"
#include "waiting/poller.h"
#include "waiting/wait.h"

#include <limits.h>
#include <string.h>

enum { INPUT_EVENTS = POLLIN | POLLRDNORM };

struct poll_wait {
  struct wait wait;
  struct pollfd *fds;
  nfds_t count;
};

// Its `fds` are the connections among those that it reads.
struct select_wait {
  struct poll_wait poll;
  int limit;
  fd_set **sets;
  fd_set asked[3];
};

#define EACH_INPUT(wait, each)                                                                     \
  for (struct pollfd * (each) = ((struct poll_wait *)(wait))->fds,                                 \
                       *end = (each) + ((struct poll_wait *)(wait))->count;                        \
       (each) < end; (each)++)                                                                     \
    if ((each)->events & INPUT_EVENTS)

static bool has_ring(int fd) {
  const struct connection *connection = table_connection(fd);
  return connection && connection->has_rings;
}

// Returns the descriptor's connection locked, if that has rings.
static struct connection *lock_ring(int fd) {
  struct connection *connection = has_ring(fd) ? connection_of(fd) : NULL;
  if (connection && !connection->has_rings) {
    connection_unlock(connection);
    return NULL;
  }
  return connection;
}

static bool has_rings(struct wait *wait) {
  EACH_INPUT(wait, each) {
    if (has_ring(each->fd)) {
      return true;
    }
  }
  return false;
}

static bool invite(struct wait *wait) {
  bool admits = false;
  EACH_INPUT(wait, each) {
    struct connection *connection = lock_ring(each->fd);
    if (connection) {
      admits |= gate_invite(connection);
      connection_unlock(connection);
    }
  }
  return admits;
}

// Either an inviter sees the sleeper, or the sleeper sees the rings.
static enum input begin_sleep(struct wait *wait) {
  enum input most = INPUT_KERNEL_ONLY;
  EACH_INPUT(wait, each) {
    if (table_connection(each->fd)) {
      table_entry(each->fd)->sleepers++;
    }
    struct connection *connection = lock_ring(each->fd);
    if (connection) {
      enum input input = gate_close(connection);
      most = MAX(most, input);
      connection_unlock(connection);
    }
  }
  return most;
}

// The number starts again from 0 if the descriptor has been closed and reused meanwhile.
static void end_sleep(struct wait *wait) {
  EACH_INPUT(wait, each) {
    struct entry *entry = table_entry(each->fd);
    int sleepers = entry ? entry->sleepers : 0;
    while (sleepers > 0 &&
           !atomic_compare_exchange_weak(&entry->sleepers, &sleepers, sleepers - 1)) {
    }
  }
}

static bool is_in_ring(struct wait *wait, int fd) {
  struct connection *connection = lock_ring(fd);
  bool is_ready = connection && wait_looks_at(wait, connection);
  if (connection) {
    connection_unlock(connection);
  }
  wait->has_found_ring_bytes |= is_ready;
  return is_ready;
}

static int ask_poll(struct wait *wait, int64_t nanos, const sigset_t *mask) {
  struct poll_wait *poll_wait = (struct poll_wait *)wait;
  if (!mask && (nanos == 0 || nanos == FOREVER)) {
    return (int)or_errno(REAL(poll)(poll_wait->fds, poll_wait->count, nanos ? -1 : 0));
  }
  struct timespec limit = timespec_of(nanos);
  return (int)or_errno(
      REAL(ppoll)(poll_wait->fds, poll_wait->count, nanos == FOREVER ? NULL : &limit, mask));
}

static uint64_t fingerprint_poll(struct wait *wait) {
  struct poll_wait *poll_wait = (struct poll_wait *)wait;
  uint64_t hash = 1;
  for (struct pollfd *each = poll_wait->fds; each < poll_wait->fds + poll_wait->count; each++) {
    hash = (hash ^ (uint64_t)each->fd << 16 ^ (uint16_t)each->events) * GOLDEN_RATIO;
    each->revents = 0;
  }
  return hash;
}

static uint64_t fingerprint_select(struct wait *wait) {
  (void)wait;
  return 0;
}

static int add_rings_to_poll(struct wait *wait, int count) {
  EACH_INPUT(wait, each) {
    if (is_in_ring(wait, each->fd)) {
      count += each->revents == 0;
      each->revents = (short)(each->revents | (each->events & INPUT_EVENTS));
    }
  }
  return count;
}

// The kernel reads and writes a set only as far as the limit.
static void copy_set(fd_set *to, const fd_set *from, int limit) {
  if (to && from) {
    memcpy(to, from, (size_t)howmany(limit, NFDBITS) * sizeof(fd_mask));
  }
}

static int ask_select(struct wait *wait, int64_t nanos, const sigset_t *mask) {
  struct select_wait *select_wait = (struct select_wait *)wait;
  fd_set **sets = select_wait->sets;
  for (int i = 0; i < 3; i++) {
    copy_set(sets[i], &select_wait->asked[i], select_wait->limit);
  }
  struct timespec limit = timespec_of(nanos);
  return (int)or_errno(REAL(pselect)(select_wait->limit, sets[0], sets[1], sets[2],
                                     nanos == FOREVER ? NULL : &limit, mask));
}

static int add_rings_to_select(struct wait *wait, int count) {
  fd_set *readable = ((struct select_wait *)wait)->sets[0];
  EACH_INPUT(wait, each) {
    if (is_in_ring(wait, each->fd)) {
      count += !FD_ISSET(each->fd, readable);
      FD_SET(each->fd, readable);
    }
  }
  return count;
}

// Also tells an epoll instance that it is being waited for from outside.
static bool concerns(int fd) {
  if (table_poller(fd)) {
    poller_note_polled(fd);
  }
  return table_is_active(fd);
}

bool polling_concerns_poll(const struct pollfd *fds, nfds_t count) {
  bool found = false;
  for (nfds_t i = 0; fds && count <= INT_MAX && i < count; i++) {
    found |= (fds[i].events & INPUT_EVENTS) && concerns(fds[i].fd);
  }
  return found;
}

bool polling_concerns_select(int limit, const fd_set *readable) {
  bool found = false;
  // The kernel too looks no further than the descriptors that exist, and a set may be that short.
  for (int fd = 0; readable && fd < MIN(limit, TABLE_PAGE * TABLE_PAGE); fd++) {
    if (!table_entry(fd)) {
      fd |= TABLE_PAGE - 1;
    } else if ((table_connection(fd) || table_poller(fd)) &&
               ((const unsigned long *)readable)[fd / NFDBITS] >> fd % NFDBITS & 1 &&
               concerns(fd)) {
      found = limit <= FD_SETSIZE;
      if (!found) {
        expose_descriptor(fd);
      }
    }
  }
  return found;
}

int polling_poll(struct pollfd *fds, nfds_t count, int64_t timeout, const sigset_t *mask) {
  static const struct wait_kind kind = {has_rings, invite,           begin_sleep,      end_sleep,
                                        ask_poll,  fingerprint_poll, add_rings_to_poll};
  struct poll_wait poll_wait = {{.kind = &kind, .mask = mask}, fds, count};
  pthread_testcancel();
  guard_enter();
  return (int)guard_return(wait_for_events(&poll_wait.wait, timeout));
}

int polling_select(int limit, fd_set *sets[3], int64_t timeout, const sigset_t *mask) {
  static const struct wait_kind kind = {has_rings,          invite,     begin_sleep,
                                        end_sleep,          ask_select, fingerprint_select,
                                        add_rings_to_select};
  struct pollfd inputs[limit];
  struct select_wait select_wait = {
      .poll = {{.kind = &kind, .mask = mask}, inputs, 0}, .limit = limit, .sets = sets};
  for (int i = 0; i < 3; i++) {
    copy_set(&select_wait.asked[i], sets[i], limit);
  }
  for (int fd = 0; fd < limit; fd++) {
    if (table_connection(fd) && FD_ISSET(fd, sets[0])) {
      inputs[select_wait.poll.count++] = (struct pollfd){fd, POLLIN, 0};
    }
  }
  pthread_testcancel();
  guard_enter();
  int count = wait_for_events(&select_wait.poll.wait, timeout);
  for (int i = 0; count < 0 && i < 3; i++) {
    copy_set(sets[i], &select_wait.asked[i], limit);
  }
  return (int)guard_return(count);
}
