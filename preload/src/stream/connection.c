#include "stream/connection.h"

#include "base/log.h"
#include "stream/family.h"
#include "stream/gate.h"
#include "stream/identity.h"
#include "stream/outbound.h"
#include "stream/pairing.h"
#include "stream/report.h"
#include "waiting/watch.h"

#include <string.h>

// Many of the peer's keeper's ticks.
#define RECALL_NANOS (2 * SECOND)

struct pool connections = {.object_size = sizeof(struct connection)};

void connection_lock(struct connection *connection) {
  pthread_mutex_lock(&connection->pooled.lock);
  if (!connection->family) {
    return;
  }
  bool is_torn = pthread_mutex_lock(&connection->stream->family_lock) == EOWNERDEAD;
  if (is_torn) {
    pthread_mutex_consistent(&connection->stream->family_lock);
  }
  pairing_follow_family(connection);
  if (is_torn && connection->has_rings) {
    connection_fail(connection, "another process died while it used the shared memory");
  }
}

void connection_unlock(struct connection *connection) {
  if (connection->family) {
    pthread_mutex_unlock(&connection->stream->family_lock);
  }
  pthread_mutex_unlock(&connection->pooled.lock);
}

struct connection *connection_of(int fd) {
  for (struct connection *connection; (connection = table_connection(fd));) {
    connection_lock(connection);
    if (table_connection(fd) == connection) {
      return connection;
    }
    connection_unlock(connection);
  }
  return NULL;
}

bool connection_relock(struct connection *connection, uint64_t generation) {
  connection_lock(connection);
  bool is_same = connection->generation == generation;
  if (!is_same) {
    connection_unlock(connection);
  }
  return is_same;
}

struct connection *connection_open(int fd, bool is_nonblocking) {
  // Standard streams pass through stdio, unseen.
  struct connection *connection = fd > STDERR_FILENO ? pool_take(&connections) : NULL;
  if (!connection) {
    return NULL;
  }
  connection_lock(connection);
  connection->own = (struct stream){.holders = 1, .is_nonblocking = is_nonblocking};
  connection->stream = &connection->own;
  connection->has_departed = false;
  connection->withheld = 0;
  pairing_begin(connection);
  if (!connection_add_alias(connection, fd)) {
    connection_end(connection);
    return NULL;
  }
  return connection;
}

bool connection_add_alias(struct connection *connection, int fd) {
  struct entry *entry = connection->fd_count < MAX_ALIASES ? table_make_entry(fd) : NULL;
  if (entry) {
    connection->fds[connection->fd_count++] = fd;
    entry->sleepers = 0;
    entry->is_passive = false;
    entry->connection = connection;
  }
  return entry != NULL;
}

bool connection_remove_alias(struct connection *connection, int fd) {
  if (connection->fd_count == 1) {
    return true;
  }
  table_entry(fd)->connection = NULL;
  for (int i = 0; i < connection->fd_count; i++) {
    if (connection->fds[i] == fd) {
      connection->fds[i] = connection->fds[--connection->fd_count];
    }
  }
  return false;
}

void connection_depart(struct connection *connection) {
  if (!connection->has_departed) {
    connection->has_departed = true;
    if (--connection->stream->holders == 0) {
      pairing_close(connection);
      report_end(connection);
    }
  }
}

void connection_end(struct connection *connection) {
  connection_depart(connection);
  watches_drop(connection);
  pairing_release(connection);
  report_unlist(connection);
  while (connection->fd_count > 0) {
    table_entry(connection->fds[--connection->fd_count])->connection = NULL;
  }
  family_leave(connection);
  connection->generation++;
  connection_unlock(connection);
  pool_put(&connections, connection);
}

void connection_forget(struct connection *connection, int fd) {
  if (connection_remove_alias(connection, fd)) {
    connection_end(connection);
  } else {
    connection_unlock(connection);
  }
}

void connection_reset(struct connection *connection) {
  if (identity_is_current(connection)) {
    struct sockaddr nowhere = {.sa_family = AF_UNSPEC};
    (void)!connect(connection->fds[0], &nowhere, sizeof nowhere);
  }
}

int connection_fail(struct connection *connection, const char *cause) {
  if (!connection->stream->has_failed) {
    connection->stream->has_failed = true;
    report_failure(connection, cause);
    connection_reset(connection);
    pairing_stop(connection, REASON_DAMAGED);
  }
  return -ECONNRESET;
}

enum exposure connection_expose(struct connection *connection) {
  if (connection->has_rings) {
    gate_recall(connection);
    outbound_retire(connection);
  }
  pairing_leave(connection, REASON_DESCRIPTOR_TAKEN);
  uint64_t generation = connection->generation;
  int64_t deadline = clock_now() + RECALL_NANOS;
  while (connection->has_rings && ring_unread(&connection->in) > 0) {
    // What the peer has withdrawn lies behind the mark too, but then the ring is empty.
    if (clock_now() > deadline || !gate_can_recall(connection)) {
      return ring_unread(&connection->in) > 0 ? STRANDED : EXPOSED;
    }
    connection_unlock(connection);
    nanosleep(&(struct timespec){.tv_nsec = MILLISECOND}, NULL);
    if (!connection_relock(connection, generation)) {
      return ENDED;
    }
  }
  pairing_leave(connection, REASON_DESCRIPTOR_TAKEN);
  return EXPOSED;
}

// Returns whether the connection is still locked.
static bool expose_or_fail(struct connection *connection) {
  enum exposure exposure = connection_expose(connection);
  if (exposure == STRANDED) {
    connection_fail(connection, STRANDED_CAUSE);
  }
  return exposure != ENDED;
}

void expose_descriptor(int fd) {
  if (table_connection(fd) && !guard.inside && table_is_live()) {
    guard_enter();
    struct connection *connection = connection_of(fd);
    if (connection && expose_or_fail(connection)) {
      connection_unlock(connection);
    }
    guard_leave();
  }
}

void expose_process(void) {
  if (guard.inside || !table_is_own()) {
    return;
  }
  options.active = false;
  if (!table_applies()) {
    return;
  }
  guard_enter();
  POOL_EACH(connections, struct connection, connection) {
    connection_lock(connection);
    if (connection->fd_count == 0) {
      connection_unlock(connection);
    } else if (expose_or_fail(connection)) {
      connection_end(connection);
    }
  }
  report_exit(true);
  *table_is_on = false;
  guard_leave();
}
