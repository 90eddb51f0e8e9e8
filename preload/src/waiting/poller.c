#include "waiting/poller.h"

#include "base/newer.h"
#include "base/options.h"
#include "base/real.h"
#include "stream/call.h"
#include "waiting/spin.h"
#include "waiting/wait.h"

#include <limits.h>
#include <string.h>

#define IDLE_NANOS_BEFORE_UNLISTING (10 * MILLISECOND)

enum { INPUT_EVENTS = EPOLLIN | EPOLLRDNORM };

struct epoll_wait {
  struct wait wait;
  struct poller *poller;
  int fd;
  struct epoll_event *events;
  int room;
  // The timeout need not be whole milliseconds.
  bool is_precise;
  // What the visit in progress has found.
  int count;
  int from_kernel;
  bool is_reviewing;
  bool admits;
  enum input most;
  struct watch *first_left_out;
};

// Returns whether the watch stays listed.
typedef bool visitor(struct epoll_wait *wait, struct watch *watch);

// It needs the poller's lock, and takes each connection's.
static void visit(struct epoll_wait *wait, visitor *each) {
  struct poller *poller = wait->poller;
  for (struct watch **link = &poller->listed;;) {
    if (!*link && (!poller->arrivals || !(*link = atomic_exchange(&poller->arrivals, NULL)))) {
      return;
    }
    struct watch *watch = *link;
    struct connection *connection = watch->connection;
    if (!connection) {
      *link = watch->next_listed;
      pool_put(&watches, watch);
      continue;
    }
    connection_lock(connection);
    if (watch->connection && each(wait, watch)) {
      link = &watch->next_listed;
    } else if (watch->connection) {
      *link = watch->next_listed;
      watch->is_listed = false;
    }
    connection_unlock(connection);
  }
}

static bool close_gate(struct epoll_wait *wait, struct watch *watch) {
  if (!watch_wants_input(watch)) {
    return watch->is_poked;
  }
  enum input input = gate_close(watch->connection);
  if (input != INPUT_IN_RING || watch_has_news(watch)) {
    wait->most = MAX(wait->most, input);
  }
  return input >= INPUT_BEFORE_RING || watch->is_poked ||
         (watch_is_one_shot(watch) && watch->connection->has_rings);
}

static bool invite_writer(struct epoll_wait *wait, struct watch *watch) {
  bool is_idle = wait->is_reviewing && !watch->was_used;
  watch->was_used &= !wait->is_reviewing;
  if (is_idle || !watch_wants_input(watch) || !watch->connection->has_rings) {
    return close_gate(wait, watch);
  }
  wait->admits |= gate_invite(watch->connection);
  return true;
}

static struct epoll_event *kernels_event(const struct epoll_wait *wait, const struct watch *watch) {
  for (int i = 0; i < wait->from_kernel; i++) {
    if (wait->events[i].data.u64 == watch->asked.data.u64) {
      return &wait->events[i];
    }
  }
  return NULL;
}

// Takes back what only the poke has asked for. Returns whether the watch stays listed.
static bool correct(struct watch *watch, struct epoll_event *event, bool is_ready) {
  if (watch->is_poked) {
    event->events &= watch->asked.events | ~(uint32_t)EPOLLOUT;
  }
  if (watch_is_one_shot(watch) && event->events) {
    watch->is_poked = false;
    return false;
  }
  if (watch->is_poked && (!is_ready || (watch->asked.events & EPOLLET))) {
    watch_poke(watch, false);
  }
  return true;
}

// The kernel fires a one-shot watch if it can, as only then is that wholly disarmed. Returns
// whether it has been left to it, or to a sleeper that may just have been given its one event.
static bool leave_to_kernel(struct epoll_wait *wait, struct watch *watch) {
  bool has_sleeper = wait->poller->sleepers > wait->poller->nestings;
  if (!has_sleeper && !kernel_has(watch->connection, POLLOUT)) {
    return false;
  }
  if (!has_sleeper && !watch->is_poked) {
    watch_poke(watch, true);
  }
  wait->wait.is_kernel_due = true;
  return has_sleeper || watch->is_poked;
}

static bool add_event(struct epoll_wait *wait, struct watch *watch) {
  bool is_ready = watch_wants_input(watch) && wait_looks_at(&wait->wait, watch->connection);
  struct epoll_event *event =
      is_ready || watch->is_poked || watch_is_one_shot(watch) ? kernels_event(wait, watch) : NULL;
  bool is_owed = !event && is_ready && watch_has_news(watch) &&
                 !(watch_is_one_shot(watch) && leave_to_kernel(wait, watch));
  if (is_owed && wait->count == wait->room) {
    wait->first_left_out = wait->first_left_out ? wait->first_left_out : watch;
  } else if (is_owed) {
    wait->events[wait->count] = (struct epoll_event){.data = watch->asked.data};
    event = &wait->events[wait->count++];
    if (watch_is_one_shot(watch)) {
      epoll_ctl(wait->fd, EPOLL_CTL_MOD, watch->fd,
                &(struct epoll_event){EPOLLONESHOT, watch->asked.data});
    }
  }
  if (event && is_ready) {
    event->events |= watch->asked.events & INPUT_EVENTS;
    watch->was_used = wait->wait.has_found_ring_bytes = true;
    watch_note_reported(watch);
  }
  return !event || correct(watch, event, is_ready);
}

// The next call begins with those that this one had no room for.
static void rotate(struct poller *poller, struct watch *first) {
  struct watch **link = &poller->listed;
  while (*link && *link != first) {
    link = &(*link)->next_listed;
  }
  *link = NULL;
  for (link = &first; *link;) {
    link = &(*link)->next_listed;
  }
  *link = poller->listed;
  poller->listed = first;
}

static bool has_rings(struct wait *base) {
  const struct poller *poller = ((struct epoll_wait *)base)->poller;
  return poller->listed || poller->arrivals;
}

static bool invite(struct wait *base) {
  struct epoll_wait *wait = (struct epoll_wait *)base;
  wait->is_reviewing = spin_start() >= wait->poller->next_review;
  if (wait->is_reviewing) {
    wait->poller->next_review =
        spin_start() + MAX(IDLE_NANOS_BEFORE_UNLISTING, 2 * options.spin_nanos);
  }
  visit(wait, invite_writer);
  return wait->admits;
}

static enum input begin_sleep(struct wait *base) {
  struct epoll_wait *wait = (struct epoll_wait *)base;
  wait->poller->sleepers++;
  wait->most = INPUT_KERNEL_ONLY;
  visit(wait, close_gate);
  return wait->most;
}

static void end_sleep(struct wait *base) {
  ((struct epoll_wait *)base)->poller->sleepers--;
}

static int ask_kernel(struct wait *base, int64_t nanos, const sigset_t *mask) {
  struct epoll_wait *wait = (struct epoll_wait *)base;
  if (guard.inside && wait->poller->owes_rings) {
    return 0;
  }
  int64_t millis = nanos == FOREVER ? -1 : MIN(howmany(nanos, MILLISECOND), INT_MAX);
  struct timespec limit = timespec_of(nanos);
  return (int)or_errno(
      wait->is_precise && nanos != FOREVER
          ? REAL(epoll_pwait2)(wait->fd, wait->events, wait->room, &limit, mask)
          : REAL(epoll_pwait)(wait->fd, wait->events, wait->room, (int)millis, mask));
}

static uint64_t fingerprint(struct wait *base) {
  const struct poller *poller = ((struct epoll_wait *)base)->poller;
  return poller->owes_rings ? 0 : (uintptr_t)poller * GOLDEN_RATIO + poller->changes;
}

static int add_rings(struct wait *base, int count) {
  struct epoll_wait *wait = (struct epoll_wait *)base;
  struct poller *poller = wait->poller;
  if (!has_rings(base) && !poller->owes_rings) {
    return count;
  }
  wait->count = wait->from_kernel = count;
  wait->first_left_out = NULL;
  visit(wait, add_event);
  if (wait->first_left_out) {
    rotate(poller, wait->first_left_out);
  }
  // The kernel's events and the rings' take turns while there is not room for both.
  bool skipped_kernel = poller->owes_rings;
  poller->owes_rings = wait->first_left_out && !skipped_kernel && count > 0;
  int kept = 0;
  for (int i = 0; i < wait->count; i++) {
    if (wait->events[i].events) {
      wait->events[kept++] = wait->events[i];
    }
  }
  return kept;
}

static struct poller *lock_poller(int fd) {
  for (struct poller *poller; (poller = table_poller(fd));) {
    pthread_mutex_lock(&poller->pooled.lock);
    if (table_poller(fd) == poller) {
      return poller;
    }
    pthread_mutex_unlock(&poller->pooled.lock);
  }
  return NULL;
}

// Puts it back if it has no descriptor and no waiter left.
static void unlock_poller(struct poller *poller) {
  bool is_over = poller->descriptors == 0 && poller->waiters == 0;
  POOL_EACH(connections, struct connection, connection) {
    if (!is_over || poller->watch_count == 0) {
      break;
    }
    connection_lock(connection);
    watches_drop_in(connection, poller);
    connection_unlock(connection);
  }
  if (is_over) {
    visit(&(struct epoll_wait){.poller = poller}, close_gate);
  }
  pthread_mutex_unlock(&poller->pooled.lock);
  if (is_over) {
    pool_put(&pollers, poller);
  }
}

void poller_open(int fd) {
  struct entry *entry = table_make_entry(fd);
  struct poller *poller = entry ? pool_take(&pollers) : NULL;
  if (poller) {
    poller->descriptors = 1;
    poller->sleepers = poller->nestings = 0;
    poller->is_nested_for_good = poller->owes_rings = false;
    memset(poller->outer, 0, sizeof poller->outer);
    entry->poller = poller;
  }
}

void poller_add_alias(int fd, int alias) {
  struct entry *entry = table_make_entry(alias);
  struct poller *poller = entry ? lock_poller(fd) : NULL;
  if (poller) {
    poller->descriptors++;
    entry->poller = poller;
    unlock_poller(poller);
  }
}

void poller_remove_alias(int fd) {
  struct poller *poller = lock_poller(fd);
  if (poller) {
    table_entry(fd)->poller = NULL;
    poller->descriptors--;
    unlock_poller(poller);
  }
}

static bool hand_to_kernel(struct epoll_wait *wait, struct watch *watch) {
  wait->most = INPUT_KERNEL_ONLY;
  bool stays = close_gate(wait, watch);
  if (wait->most == INPUT_IN_RING && !watch->is_poked) {
    watch_poke(watch, true);
  }
  return stays;
}

// Returns by how much the number of nestings changes.
static int change_nesting(struct poller *poller, struct nesting nesting, bool is_awaited) {
  struct nesting *free_place = NULL;
  for (size_t i = 0; nesting.poller && i < COUNT_OF(poller->outer); i++) {
    struct nesting *place = &poller->outer[i];
    if (place->poller == nesting.poller && place->fd == nesting.fd) {
      place->poller = is_awaited ? place->poller : NULL;
      return is_awaited ? 0 : -1;
    }
    free_place = place->poller ? free_place : place;
  }
  if (is_awaited && free_place) {
    *free_place = nesting;
    return 1;
  }
  return is_awaited && !atomic_exchange(&poller->is_nested_for_good, true);
}

static void note_nested(int fd, int outer_fd, bool is_awaited) {
  struct poller *poller = table_poller(fd);
  if (!poller || poller->is_nested_for_good) {
    return;
  }
  guard_enter();
  if ((poller = lock_poller(fd))) {
    int change = change_nesting(poller, (struct nesting){table_poller(outer_fd), fd}, is_awaited);
    poller->nestings += change;
    poller->sleepers += change;
    if (change > 0) {
      visit(&(struct epoll_wait){.poller = poller}, hand_to_kernel);
    }
    unlock_poller(poller);
  }
  guard_leave();
}

void poller_note_polled(int fd) {
  note_nested(fd, -1, true);
}

int poller_nest(int epoll_fd, int operation, int fd, struct epoll_event *event) {
  int result = REAL(epoll_ctl)(epoll_fd, operation, fd, event);
  if (result == 0) {
    note_nested(fd, epoll_fd, operation != EPOLL_CTL_DEL && (event->events & INPUT_EVENTS));
  }
  return result;
}

int poller_control(int epoll_fd, int operation, int fd, struct epoll_event *event) {
  guard_enter();
  struct poller *poller = lock_poller(epoll_fd);
  struct connection *connection = poller ? connection_of(fd) : NULL;
  long result = or_errno(REAL(epoll_ctl)(epoll_fd, operation, fd, event));
  bool is_seen =
      result < 0 || (connection && watch_change(connection, poller, epoll_fd, fd,
                                                operation == EPOLL_CTL_DEL ? NULL : event));
  if (connection) {
    connection_unlock(connection);
  }
  if (poller) {
    unlock_poller(poller);
  }
  result = guard_return(result);
  if (!is_seen) {
    expose_descriptor(fd);
  }
  return (int)result;
}

int poller_wait(int fd, struct epoll_event *events, int room, int64_t timeout, bool is_precise,
                const sigset_t *mask) {
  static const struct wait_kind kind = {has_rings,  invite,      begin_sleep, end_sleep,
                                        ask_kernel, fingerprint, add_rings};
  pthread_testcancel();
  guard_enter();
  struct poller *poller = lock_poller(fd);
  if (!poller) {
    return (int)guard_return(-EBADF);
  }
  struct epoll_wait wait = {.wait = {.kind = &kind, .lock = &poller->pooled.lock, .mask = mask},
                            .poller = poller,
                            .fd = fd,
                            .events = events,
                            .room = room,
                            .is_precise = is_precise};
  poller->waiters++;
  int count = wait_for_events(&wait.wait, timeout);
  poller->waiters--;
  unlock_poller(poller);
  return (int)guard_return(count);
}
