#include "waiting/watch.h"

#include "stream/call.h"
#include "stream/gate.h"

#include <poll.h>

struct pool pollers = {.object_size = sizeof(struct poller)};
struct pool watches = {.object_size = sizeof(struct watch)};

static uint64_t arrived_bytes(const struct connection *connection) {
  return connection->stream->received.ring_bytes +
         (connection->has_rings ? ring_unread(&connection->in) : 0);
}

bool watch_has_news(const struct watch *watch) {
  return watch_wants_input(watch) && (!(watch->asked.events & EPOLLET) ||
                                      watch->reported_bytes != arrived_bytes(watch->connection));
}

void watch_note_reported(struct watch *watch) {
  if (watch->asked.events & EPOLLET) {
    watch->reported_bytes = arrived_bytes(watch->connection);
  }
}

void watch_poke(struct watch *watch, bool is_poked) {
  if (is_poked && !kernel_has(watch->connection, POLLOUT)) {
    // Only input can make the kernel report this socket.
    gate_recall(watch->connection);
  }
  struct epoll_event event = watch->asked;
  event.events |= is_poked ? EPOLLOUT : 0;
  watch->is_poked = epoll_ctl(watch->epoll_fd, EPOLL_CTL_MOD, watch->fd, &event) == 0 && is_poked;
}

static void list(struct watch *watch) {
  watch->was_used = true;
  if (!watch->is_listed) {
    watch->is_listed = true;
    struct poller *poller = watch->poller;
    watch->next_listed = poller->arrivals;
    while (!atomic_compare_exchange_weak(&poller->arrivals, &watch->next_listed, watch)) {
    }
  }
}

// Wakes whoever sleeps on a ring that holds bytes.
static void alert_sleepers(struct watch *watch) {
  if (watch->poller->sleepers > 0 && !watch->is_poked &&
      gate_close(watch->connection) == INPUT_IN_RING && watch_has_news(watch)) {
    watch_poke(watch, true);
  }
}

static void drop(struct watch **link) {
  struct watch *watch = *link;
  *link = watch->next_of_connection;
  watch->poller->watch_count--;
  bool is_listed = watch->is_listed;
  watch->connection = NULL;
  if (!is_listed) {
    pool_put(&watches, watch);
  }
}

static struct watch *add(struct connection *connection, struct poller *poller, int fd) {
  struct watch *watch = pool_take(&watches);
  if (watch) {
    watch->poller = poller;
    watch->fd = fd;
    watch->is_listed = false;
    watch->next_of_connection = connection->watches;
    watch->connection = connection;
    connection->watches = watch;
    poller->watch_count++;
  }
  return watch;
}

bool watch_change(struct connection *connection, struct poller *poller, int epoll_fd, int fd,
                  const struct epoll_event *asked) {
  struct watch **link = &connection->watches;
  while (*link && ((*link)->poller != poller || (*link)->fd != fd)) {
    link = &(*link)->next_of_connection;
  }
  if (!asked) {
    if (*link) {
      drop(link);
    }
    return true;
  }
  struct watch *watch = *link ? *link : add(connection, poller, fd);
  if (!watch) {
    return false;
  }
  watch->epoll_fd = epoll_fd;
  watch->asked = *asked;
  watch->reported_bytes = UINT64_MAX;
  watch->is_poked = false;
  if (connection->has_rings && watch_wants_input(watch)) {
    list(watch);
    alert_sleepers(watch);
  }
  return true;
}

void watches_drop_in(struct connection *connection, const struct poller *poller) {
  for (struct watch **link = &connection->watches; *link;) {
    if (poller && (*link)->poller != poller) {
      link = &(*link)->next_of_connection;
      continue;
    }
    if (!poller && (*link)->is_poked) {
      watch_poke(*link, false);
    }
    drop(link);
  }
}

void watches_drop(struct connection *connection) {
  watches_drop_in(connection, NULL);
}

// Either this sees the sleeper, or the sleeper sees the watch among its arrivals.
bool watches_admit_invitation(struct connection *connection) {
  for (struct watch *watch = connection->watches; watch; watch = watch->next_of_connection) {
    if (!watch_wants_input(watch)) {
      continue;
    }
    if (watch_is_one_shot(watch) && !watch->is_listed) {
      return false;
    }
    if (!watch->is_listed) {
      list(watch);
    }
    if (watch->poller->sleepers > 0) {
      return false;
    }
  }
  return true;
}

void watches_note_use(struct connection *connection) {
  for (struct watch *watch = connection->watches; watch; watch = watch->next_of_connection) {
    if (connection->has_rings && watch_wants_input(watch) && !watch_is_one_shot(watch)) {
      list(watch);
      alert_sleepers(watch);
    }
  }
}
