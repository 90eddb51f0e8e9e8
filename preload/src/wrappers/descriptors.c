// The calls that copy and close descriptors.
#include "wrappers/descriptors.h"

#include "base/newer.h"
#include "base/real.h"
#include "stream/connection.h"
#include "waiting/poller.h"

#include <fcntl.h>
#include <limits.h>

enum { CLOSE_RANGE_IN_THIS_THREAD = 1 << 1 };

// A child of vfork() has descriptors of its own, but shares the table.
static bool may_change(int fd) {
  if (!is_known(fd)) {
    return false;
  }
  if (!table_is_own()) {
    table_stranger = getpid();
  }
  return !table_stranger;
}

// With `copy_of` below 0 it closes the descriptor. The connection stays locked meanwhile, or a
// reader could find the socket without its ring.
static int replace_known(int fd, int copy_of, int flags) {
  guard_enter();
  poller_remove_alias(fd);
  struct connection *connection = connection_of(fd);
  bool is_last = connection && connection_remove_alias(connection, fd);
  if (is_last) {
    connection_depart(connection);
    watches_drop(connection);
  }
  long result = or_errno(copy_of < 0 ? REAL(close)(fd) : REAL(dup3)(copy_of, fd, flags));
  if (is_last) {
    connection_end(connection);
  } else if (connection) {
    connection_unlock(connection);
  }
  return (int)guard_return(result);
}

void forget_descriptor(int fd) {
  if (!may_change(fd)) {
    return;
  }
  guard_enter();
  poller_remove_alias(fd);
  struct connection *connection = connection_of(fd);
  if (connection) {
    connection_forget(connection, fd);
  }
  guard_leave();
}

void forget_descriptors(unsigned first, unsigned last) {
  for (unsigned fd = first; fd <= last && fd < TABLE_PAGE * TABLE_PAGE; fd++) {
    if (!table_entry((int)fd)) {
      fd |= TABLE_PAGE - 1;
    }
    forget_descriptor((int)fd);
  }
}

int note_alias(int fd, int alias) {
  if (alias < 0 || alias == fd) {
    return alias;
  }
  forget_descriptor(alias);
  bool is_noted = false;
  if (may_change(fd) && alias > STDERR_FILENO) {
    guard_enter();
    pthread_mutex_lock(&table_lock);
    poller_add_alias(fd, alias);
    struct connection *connection = connection_of(fd);
    if (connection) {
      is_noted = connection_add_alias(connection, alias);
      connection_unlock(connection);
    }
    pthread_mutex_unlock(&table_lock);
    guard_leave();
  }
  if (!is_noted) {
    expose_descriptor(fd);
  }
  return alias;
}

EXPORT int close(int fd) {
  return may_change(fd) ? replace_known(fd, -1, 0) : REAL(close)(fd);
}

EXPORT int close_range(unsigned first, unsigned last, int flags) {
  if (flags & CLOSE_RANGE_IN_THIS_THREAD) {
    expose_process();
  } else if (flags == 0 && REAL(close_range)(UINT_MAX, UINT_MAX, 0) == 0) {
    forget_descriptors(first, last);
  }
  return REAL(close_range)(first, last, flags);
}

EXPORT void closefrom(int first) {
  forget_descriptors((unsigned)MAX(first, 0), UINT_MAX);
  REAL(closefrom)(first);
}

EXPORT int dup(int fd) {
  return note_alias(fd, REAL(dup)(fd));
}

// A call that is going to fail must leave its target alone.
static bool replaces_known(int fd, int alias, int flags) {
  return fd != alias && !(flags & ~O_CLOEXEC) && may_change(alias) && REAL(fcntl)(fd, F_GETFD) >= 0;
}

EXPORT int dup2(int fd, int alias) {
  return note_alias(fd, replaces_known(fd, alias, 0) ? replace_known(alias, fd, 0)
                                                     : REAL(dup2)(fd, alias));
}

EXPORT int dup3(int fd, int alias, int flags) {
  return note_alias(fd, replaces_known(fd, alias, flags) ? replace_known(alias, fd, flags)
                                                         : REAL(dup3)(fd, alias, flags));
}
