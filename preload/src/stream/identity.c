#include "stream/identity.h"

#include "base/proc.h"
#include "stream/call.h"

#include <linux/tcp.h>
#include <netinet/in.h>

// Stamps leave out the common defaults of 64, 128 and 255, and what a few hops make of them.
enum { USUAL_DEFAULT = 64, FIRST_STAMP = 65, GAP_START = 120, GAP = 9, STAMPS = 173 };
enum { ESTABLISHED = 1 };

static int int_option(int fd, int level, int name) {
  int value = -1;
  getsockopt(fd, level, name, &value, &(socklen_t){sizeof value});
  return value;
}

static bool set_int_option(int fd, int level, int name, int value) {
  return setsockopt(fd, level, name, &value, sizeof value) == 0;
}

static int next_stamp(void) {
  static atomic_uint last;
  // Processes that dial in step must not stamp in step, nor must the children of one parent.
  static atomic_int seeded_by;
  pid_t pid = getpid();
  if (atomic_exchange(&seeded_by, pid) != pid) {
    last = (unsigned)(clock_now() >> 7) % STAMPS;
  }
  int stamp = FIRST_STAMP + (int)(++last % STAMPS);
  return stamp + (stamp >= GAP_START ? GAP : 0);
}

static bool is_stamp(int value) {
  return value >= FIRST_STAMP && value < FIRST_STAMP + STAMPS + GAP &&
         (value < GAP_START || value >= GAP_START + GAP);
}

bool identity_is_stamped(int fd) {
  int before = errno;
  int seen = int_option(fd, IPPROTO_IP, IP_MULTICAST_TTL);
  // A handshake over IPv6 leaves that at its default.
  seen =
      seen == IP_DEFAULT_MULTICAST_TTL ? int_option(fd, IPPROTO_IPV6, IPV6_MULTICAST_HOPS) : seen;
  errno = before;
  return is_stamp(seen);
}

void identity_stamp(struct connection *connection, const struct endpoint *peer) {
  if (connection->stream->stamp || connection->stream->pairing.state != QUIET ||
      !endpoint_is_on_this_host(peer)) {
    return;
  }
  int fd = connection->fds[0];
  int level = peer->address_bytes == 4 ? IPPROTO_IP : IPPROTO_IPV6;
  int name = peer->address_bytes == 4 ? IP_TTL : IPV6_UNICAST_HOPS;
  int own = int_option(fd, level, name);
  if (own != USUAL_DEFAULT && set_int_option(fd, level, name, -1) &&
      int_option(fd, level, name) != own) {
    set_int_option(fd, level, name, own);
    return;
  }
  int stamp = next_stamp();
  stamp = stamp == own ? next_stamp() : stamp;
  connection->stream->stamp = set_int_option(fd, level, name, stamp) ? stamp : 0;
}

static bool ask_endpoint(struct endpoint *endpoint, int fd, bool of_peer) {
  struct sockaddr_in6 found;
  struct sockaddr *address = (struct sockaddr *)&found;
  socklen_t length = sizeof found;
  int result = of_peer ? getpeername(fd, address, &length) : getsockname(fd, address, &length);
  return result == 0 && endpoint_of(endpoint, address, length);
}

bool identity_describe(struct connection *connection) {
  struct stream *stream = connection->stream;
  stream->is_described =
      stream->is_described || (ask_endpoint(&stream->peer, connection->fds[0], true) &&
                               ask_endpoint(&stream->local, connection->fds[0], false));
  return stream->is_described;
}

bool identity_is_connected(const struct connection *connection) {
  struct endpoint peer;
  return ask_endpoint(&peer, connection->fds[0], true) &&
         endpoint_equals(&peer, &connection->stream->peer);
}

static uint64_t cookie_of(int fd) {
  uint64_t cookie = 0;
  getsockopt(fd, SOL_SOCKET, SO_COOKIE, &cookie, &(socklen_t){sizeof cookie});
  return cookie;
}

bool identity_is_current(const struct connection *connection) {
  return cookie_of(connection->fds[0]) == connection->stream->cookie;
}

// Whether the stamps have come round, and another socket could be taken for this one. Only a socket
// that was bound can share its port, and it then keeps what is read here without its lock.
static bool has_twin(const struct connection *connection) {
  const struct stream *stream = connection->stream;
  POOL_EACH(connections, const struct connection, other) {
    if (other != connection && other->fd_count > 0 && !other->own.is_accepted &&
        other->own.stamp == stream->stamp && other->own.local.port == stream->local.port) {
      return true;
    }
  }
  return false;
}

enum reason identity_obstacle(struct connection *connection) {
  struct stream *stream = connection->stream;
  int fd = connection->fds[0];
  if (stream->cookie) {
    return REASON_NONE;
  }
  if (!endpoint_is_on_this_host(&stream->peer)) {
    return REASON_REMOTE_PEER;
  }
  if (stream->is_accepted) {
    stream->stamp = stream->peer.address_bytes == 4
                        ? int_option(fd, IPPROTO_IP, IP_MULTICAST_TTL)
                        : int_option(fd, IPPROTO_IPV6, IPV6_MULTICAST_HOPS);
  }
  if (!is_stamp(stream->stamp)) {
    return stream->is_accepted ? REASON_NO_ANSWER : REASON_AMBIGUOUS_ADDRESS;
  }
  stream->cookie = cookie_of(fd);
  return stream->cookie ? REASON_NONE : REASON_CLOSED;
}

// Whether the kernel's counts show that a byte has passed the library by. Where they cannot be
// compared, as while bytes keep coming, the sample remains.
static bool has_missed_bytes(const struct connection *connection) {
  const struct stream *stream = connection->stream;
  struct tcp_info before = {0};
  struct tcp_info info = {0};
  socklen_t length = sizeof info;
  getsockopt(connection->fds[0], IPPROTO_TCP, TCP_INFO, &before, &length);
  size_t held = kernel_holds(connection);
  getsockopt(connection->fds[0], IPPROTO_TCP, TCP_INFO, &info, &length);
  if (info.tcpi_state != ESTABLISHED || length <= offsetof(struct tcp_info, tcpi_bytes_retrans)) {
    return false;
  }
  uint64_t written = info.tcpi_bytes_sent - info.tcpi_bytes_retrans + info.tcpi_notsent_bytes;
  return (!stream->sent.in_kernel && written != stream->sent.tcp_bytes) ||
         (!stream->received.in_kernel && before.tcpi_bytes_received == info.tcpi_bytes_received &&
          info.tcpi_bytes_received - held != stream->received.tcp_bytes);
}

// This finds one that was set up through no wrapper.
static bool has_io_uring(void) {
  static _Atomic int64_t next_look;
  static atomic_bool found;
  int64_t now = clock_now();
  if (!found && now >= next_look) {
    found = proc_count("/proc/self/maps", "[io_uring]") > 0;
    next_look = now + SECOND;
  }
  return found;
}

enum reason identity_late_obstacle(struct connection *connection) {
  int fd = connection->fds[0];
  if (!identity_is_connected(connection) || !identity_is_current(connection)) {
    return REASON_CLOSED;
  }
  if (!connection->stream->is_accepted && has_twin(connection)) {
    return REASON_AMBIGUOUS_ADDRESS;
  }
  // An accepted socket has its listener's options.
  bool is_plain = int_option(fd, SOL_SOCKET, SO_PROTOCOL) == IPPROTO_TCP &&
                  int_option(fd, SOL_SOCKET, SO_RCVLOWAT) == 1;
  return !is_plain || has_missed_bytes(connection) || has_io_uring() ? REASON_DESCRIPTOR_TAKEN
                                                                     : REASON_NONE;
}
