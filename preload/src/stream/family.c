#include "stream/family.h"

#include "shared/place.h"
#include "shared/status.h"
#include "stream/keeper.h"
#include "stream/pairing.h"
#include "stream/report.h"
#include "waiting/watch.h"

#include <fcntl.h>
#include <sys/mman.h>

// The streams that one fork() has made common to parent and child.
struct family {
  struct pooled pooled;
  struct stream *streams;
  size_t size;
  atomic_size_t users;
};

static struct pool families = {.object_size = sizeof(struct family)};

// Of the fork() in progress, under the table's lock.
static bool was_on;

static struct family *make_family(size_t streams) {
  struct family *family = streams > 0 ? pool_take(&families) : NULL;
  if (!family) {
    return NULL;
  }
  family->size = streams * sizeof(struct stream);
  family->users = streams;
  family->streams =
      mmap(NULL, family->size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (family->streams == MAP_FAILED) {
    pool_put(&families, family);
    return NULL;
  }
  return family;
}

static void move_stream(struct connection *connection, struct family *family, size_t index) {
  pthread_mutexattr_t kind;
  pthread_mutexattr_init(&kind);
  pthread_mutexattr_setpshared(&kind, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
  family->streams[index] = connection->own;
  pthread_mutex_init(&family->streams[index].family_lock, &kind);
  connection->stream = &family->streams[index];
  connection->family = family;
}

void family_leave(struct connection *connection) {
  struct family *family = connection->family;
  if (family) {
    pthread_mutex_unlock(&connection->stream->family_lock);
    connection->family = NULL;
    if (--family->users == 0) {
      munmap(family->streams, family->size);
      pool_put(&families, family);
    }
  }
}

static bool is_private(const struct connection *connection) {
  return connection->fd_count > 0 && !connection->family;
}

// Takes each connection's own lock, and keeps it.
static void share_connections(void) {
  size_t private = 0;
  POOL_EACH(connections, struct connection, connection) {
    connection_lock(connection);
    if (connection->fd_count > 0 && !connection->has_departed) {
      pairing_share(connection);
      connection->stream->holders++;
    }
    private += is_private(connection);
    if (connection->family) {
      pthread_mutex_unlock(&connection->stream->family_lock);
    }
  }
  struct family *family = make_family(private);
  POOL_EACH(connections, struct connection, connection) {
    if (is_private(connection) && family) {
      move_stream(connection, family, --private);
    } else if (is_private(connection) && connection->has_rings) {
      connection_fail(connection, "there is no memory to share it with a new process");
    }
  }
}

static void before_fork(void) {
  guard_enter();
  pthread_mutex_lock(&table_lock);
  was_on = table_is_live();
  if (was_on) {
    POOL_EACH(pollers, struct poller, poller) {
      pthread_mutex_lock(&poller->pooled.lock);
    }
    share_connections();
    pthread_mutex_lock(&store_lock);
    pthread_mutex_lock(&pool_lock);
  }
}

static void after_fork(void) {
  guard.callers_errno = errno;
  if (was_on) {
    pthread_mutex_unlock(&pool_lock);
    pthread_mutex_unlock(&store_lock);
    POOL_EACH(connections, struct connection, connection) {
      pthread_mutex_unlock(&connection->pooled.lock);
    }
    POOL_EACH(pollers, struct poller, poller) {
      pthread_mutex_unlock(&poller->pooled.lock);
    }
  }
  pthread_mutex_unlock(&table_lock);
  guard_leave();
}

// The parent's other threads, its file and its spares are not the child's.
static void after_fork_in_child(void) {
  table_adopt_after_fork(was_on);
  if (was_on) {
    keeper_is_running = false;
    keeper_is_wanted = false;
    status_forget();
    pthread_mutex_unlock(&pool_lock);
    segment_forget_spares();
    pthread_mutex_lock(&pool_lock);
    POOL_EACH(connections, struct connection, connection) {
      connection->slot = NULL;
      for (int i = 0; i < connection->fd_count; i++) {
        table_entry(connection->fds[i])->sleepers = 0;
      }
    }
  }
  after_fork();
}

void family_start(void) {
  table_adopt_after_fork(false);
  pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

// Returns the positions of the descriptors that a new program would get.
static unsigned inherited(const struct connection *connection) {
  unsigned positions = 0;
  for (int i = 0; i < connection->fd_count; i++) {
    positions |= fcntl(connection->fds[i], F_GETFD) == 0 ? 1U << i : 0;
  }
  return positions;
}

static void set_close_on_exec(const struct connection *connection, unsigned positions, int flag) {
  for (int i = 0; i < connection->fd_count; i++) {
    if (positions & 1U << i) {
      fcntl(connection->fds[i], F_SETFD, flag);
    }
  }
}

// Most programs that inherit a socket never touch it. So while somebody else can still read the
// ring, a program that would miss its bytes is given no descriptor, and the connection goes on.
static bool hand_over(struct connection *connection, bool is_leaving) {
  unsigned positions = connection->stream->pairing.state == ON_TCP ? 0 : inherited(connection);
  enum exposure exposure = positions ? connection_expose(connection) : EXPOSED;
  if (exposure == STRANDED && is_leaving && connection->stream->holders == 1) {
    connection_fail(connection, STRANDED_CAUSE);
  } else if (exposure == STRANDED) {
    set_close_on_exec(connection, positions, FD_CLOEXEC);
    connection->withheld |= table_is_own() ? positions : 0;
  }
  return exposure != ENDED;
}

static bool enter_if_on(void) {
  bool is_on = table_is_live() && !guard.inside;
  if (is_on) {
    guard_enter();
  }
  return is_on;
}

void family_before_start(enum start start) {
  if (!enter_if_on()) {
    return;
  }
  bool is_leaving = start == REPLACING && table_is_own();
  POOL_EACH(connections, struct connection, connection) {
    connection_lock(connection);
    if (connection->fd_count == 0 || hand_over(connection, is_leaving)) {
      // The last holder goes as a killed process does, since the call may yet fail.
      if (connection->fd_count > 0 && is_leaving && connection->stream->holders > 1) {
        connection_depart(connection);
      }
      connection_unlock(connection);
    }
  }
  if (is_leaving) {
    report_exit(false);
  }
  guard_leave();
}

void family_after_start(enum start start) {
  if (!table_is_own() || !enter_if_on()) {
    return;
  }
  POOL_EACH(connections, struct connection, connection) {
    connection_lock(connection);
    set_close_on_exec(connection, connection->withheld, 0);
    connection->withheld = 0;
    if (connection->fd_count > 0 && start == REPLACING && connection->has_departed) {
      connection->has_departed = false;
      connection->stream->holders++;
    }
    connection_unlock(connection);
  }
  guard_leave();
}

void family_exit(void) {
  if (!table_applies() || !table_is_own()) {
    return;
  }
  guard_enter();
  POOL_EACH(connections, struct connection, connection) {
    connection_lock(connection);
    if (connection->fd_count > 0) {
      connection_depart(connection);
    }
    connection_unlock(connection);
  }
  report_exit(true);
  guard_leave();
}
