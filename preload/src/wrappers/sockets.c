// The calls that make sockets, and that change or show their state.
#include "base/options.h"
#include "base/real.h"

#include "stream/gate.h"
#include "stream/identity.h"
#include "stream/inbound.h"
#include "stream/pairing.h"
#include "stream/report.h"
#include "wrappers/descriptors.h"

#include <fcntl.h>
#include <limits.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>

// Enters, and returns the descriptor's connection locked. If it has none, the thread stays outside.
static struct connection *enter_connection(int fd) {
  if (!is_connection(fd)) {
    return NULL;
  }
  guard_enter();
  struct connection *connection = connection_of(fd);
  if (!connection) {
    guard_leave();
  }
  return connection;
}

static int leave_connection(struct connection *connection, long result) {
  connection_unlock(connection);
  return (int)guard_return(result);
}

// Returns the new descriptor. A listener may have come from anywhere, so the kernel is asked what
// an accepted one is.
static int track(int fd, int flags, bool is_accepted) {
  forget_descriptor(fd);
  if (fd < 0 || !options.active ||
      (is_accepted && !report_wants_all() && !identity_is_stamped(fd)) || !table_start()) {
    return fd;
  }
  guard_enter();
  pthread_mutex_lock(&table_lock);
  struct connection *connection = connection_open(fd, flags & SOCK_NONBLOCK);
  pthread_mutex_unlock(&table_lock);
  if (connection && is_accepted) {
    struct stream *stream = connection->stream;
    stream->is_accepted = true;
    if (identity_describe(connection) && options_handle(stream->local.port, stream->peer.port)) {
      report_serving();
      report_list(connection);
    } else {
      connection->has_departed = true;
      connection_end(connection);
      connection = NULL;
    }
  }
  if (connection) {
    connection_unlock(connection);
  }
  guard_leave();
  return fd;
}

EXPORT int socket(int family, int type, int protocol) {
  int fd = REAL(socket)(family, type, protocol);
  if ((family == AF_INET || family == AF_INET6) && (protocol == 0 || protocol == IPPROTO_TCP) &&
      (type & ~(SOCK_NONBLOCK | SOCK_CLOEXEC)) == SOCK_STREAM) {
    return track(fd, type, false);
  }
  forget_descriptor(fd);
  return fd;
}

EXPORT int socketpair(int family, int type, int protocol, int fds[2]) {
  int result = REAL(socketpair)(family, type, protocol, fds);
  for (int i = 0; result == 0 && i < 2; i++) {
    forget_descriptor(fds[i]);
  }
  return result;
}

EXPORT int accept(int listener, __SOCKADDR_ARG peer, socklen_t *length) {
  return track(REAL(accept)(listener, peer, length), 0, true);
}

EXPORT int accept4(int listener, __SOCKADDR_ARG peer, socklen_t *length, int flags) {
  return track(REAL(accept4)(listener, peer, length, flags), flags, true);
}

// A server appears in `shunt stat` from here on.
EXPORT int listen(int fd, int backlog) {
  int result = REAL(listen)(fd, backlog);
  struct connection *connection = result == 0 && table_is_own() ? enter_connection(fd) : NULL;
  if (connection) {
    connection_end(connection);
    report_serving();
    guard_leave();
  }
  return result;
}

static int bound_port(int fd) {
  struct sockaddr_in6 local = {0};
  if (options.ports || options.skip_ports) {
    getsockname(fd, (struct sockaddr *)&local, &(socklen_t){sizeof local});
  }
  return ntohs(local.sin6_port);
}

static bool is_of_interest(int fd, const struct endpoint *peer) {
  return options_handle(bound_port(fd), peer->port) &&
         (report_wants_all() || endpoint_is_on_this_host(peer));
}

EXPORT int connect(int fd, __CONST_SOCKADDR_ARG target, socklen_t length) {
  const struct sockaddr *address = target.__sockaddr__;
  struct connection *connection = address ? enter_connection(fd) : NULL;
  struct endpoint peer;
  if (connection && !endpoint_of(&peer, address, length)) {
    // AF_UNSPEC resets the connection, and the socket may then make another.
    if (length >= sizeof address->sa_family && address->sa_family == AF_UNSPEC) {
      pairing_stop(connection, REASON_CLOSED);
    }
    leave_connection(connection, 0);
  } else if (connection && !connection->stream->is_described && !is_of_interest(fd, &peer)) {
    connection_end(connection);
    guard_leave();
  } else if (connection) {
    identity_stamp(connection, &peer);
    leave_connection(connection, 0);
  }
  return REAL(connect)(fd, target, length);
}

EXPORT int shutdown(int fd, int how) {
  struct connection *connection = how >= SHUT_RD && how <= SHUT_RDWR ? enter_connection(fd) : NULL;
  if (!connection) {
    return REAL(shutdown)(fd, how);
  }
  gate_shut_down(connection, how);
  return leave_connection(connection, or_errno(REAL(shutdown)(fd, how)));
}

// With these, a read means something that only the kernel can give.
static bool needs_kernel(int level, int name, int value) {
  if (level == SOL_SOCKET) {
    return (name == SO_RCVLOWAT && value != 0 && value != 1) || name == SO_PEEK_OFF ||
           (value && (name == SO_TIMESTAMP || name == SO_TIMESTAMPNS || name == SO_TIMESTAMPING));
  }
  return level == IPPROTO_TCP && value &&
         (name == TCP_ULP || name == TCP_REPAIR || name == TCP_INQ);
}

static bool is_no_delay(int level, int name, const void *value, socklen_t length) {
  return level == IPPROTO_TCP && name == TCP_NODELAY && value && length >= sizeof(int);
}

__attribute__((noinline)) static int set_option(int fd, int level, int name, const void *value,
                                                socklen_t length) {
  int number = 1;
  if (value && length >= sizeof number) {
    memcpy(&number, value, sizeof number);
  }
  if (needs_kernel(level, name, number)) {
    expose_descriptor(fd);
  }
  struct connection *connection =
      is_no_delay(level, name, value, length) ? enter_connection(fd) : NULL;
  if (!connection) {
    return REAL(setsockopt)(fd, level, name, value, length);
  }
  connection->stream->wanted_no_delay = number != 0;
  return leave_connection(connection,
                          connection->stream->is_nagle_suspended
                              ? 0
                              : or_errno(REAL(setsockopt)(fd, level, name, value, length)));
}

EXPORT int setsockopt(int fd, int level, int name, const void *value, socklen_t length) {
  return (is_connection(fd) ? set_option : REAL(setsockopt))(fd, level, name, value, length);
}

EXPORT int getsockopt(int fd, int level, int name, void *value, socklen_t *length) {
  int result = REAL(getsockopt)(fd, level, name, value, length);
  struct connection *connection =
      result == 0 && is_no_delay(level, name, value, *length) ? enter_connection(fd) : NULL;
  if (connection && connection->stream->is_nagle_suspended) {
    memcpy(value, &connection->stream->wanted_no_delay, sizeof(int));
  }
  return connection ? leave_connection(connection, 0) : result;
}

static void note_nonblocking(int fd, bool is_nonblocking) {
  struct connection *connection = enter_connection(fd);
  if (connection) {
    connection->stream->is_nonblocking = is_nonblocking;
    leave_connection(connection, 0);
  }
}

EXPORT int ioctl(int fd, unsigned long request, ...) {
  va_list arguments;
  va_start(arguments, request);
  int *value = va_arg(arguments, int *);
  va_end(arguments);
  unsigned known = (unsigned)request;
  if (known == FIOASYNC) {
    expose_descriptor(fd);
  }
  struct connection *connection = known == FIONREAD ? enter_connection(fd) : NULL;
  int result = REAL(ioctl)(fd, request, value);
  if (connection) {
    if (result == 0) {
      size_t available = inbound_available(connection, (size_t)*value);
      *value = (int)MIN(available, INT_MAX);
    }
    return leave_connection(connection, or_errno(result));
  }
  if (result == 0 && known == FIONBIO && is_connection(fd)) {
    note_nonblocking(fd, *value);
  }
  return result;
}

EXPORT int fcntl(int fd, int command, ...) {
  va_list arguments;
  va_start(arguments, command);
  long value = va_arg(arguments, long);
  va_end(arguments);
  if (command == F_SETFL && (value & O_ASYNC)) {
    expose_descriptor(fd);
  }
  int result = REAL(fcntl)(fd, command, value);
  if (result == 0 && command == F_SETFL) {
    note_nonblocking(fd, value & O_NONBLOCK);
  }
  return command == F_DUPFD || command == F_DUPFD_CLOEXEC ? note_alias(fd, result) : result;
}
