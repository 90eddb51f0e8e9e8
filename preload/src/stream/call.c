#include "stream/call.h"

#include "base/real.h"
#include "stream/identity.h"
#include "stream/keeper.h"
#include "stream/pairing.h"
#include "stream/report.h"
#include "waiting/watch.h"

#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>

// The kernel refuses any other.
static bool measure(struct call *call) {
  const struct msghdr *message = call->message;
  if (!message || message->msg_iovlen > IOV_MAX || (message->msg_iovlen && !message->msg_iov)) {
    return false;
  }
  for (size_t i = 0; i < message->msg_iovlen; i++) {
    size_t length = message->msg_iov[i].iov_len;
    if (length > SSIZE_MAX - call->length) {
      return false;
    }
    call->length += length;
  }
  return true;
}

bool call_begin(struct call *call) {
  if (!measure(call)) {
    return false;
  }
  pthread_testcancel();
  guard_enter();
  struct connection *connection = connection_of(call->fd);
  if (!connection) {
    guard_leave();
    return false;
  }
  if (connection->stream->has_failed && !identity_is_current(connection)) {
    connection_end(connection);
    guard_leave();
    return false;
  }
  call->connection = connection;
  call->generation = connection->generation;
  if (connection->stream->pairing.segment_number && !connection->segment) {
    connection_fail(connection, "another process that has the socket has paired it");
  }
  pairing_advance(connection);
  const struct stream *stream = connection->stream;
  if (stream->pairing.state == ON_TCP && !stream->has_failed && !stream->deferred_error &&
      !report_wants_all()) {
    watches_drop(connection);
    table_entry(call->fd)->is_passive = true;
  }
  return true;
}

bool call_end(struct call *call, ssize_t *result) {
  bool is_socket = *result != -ENOTSOCK;
  struct connection *connection = call->connection;
  if (connection && !is_socket) {
    connection_forget(connection, call->fd);
  } else if (connection) {
    connection->stream->calls += *result > 0;
    report_counts(connection);
    connection_unlock(connection);
  }
  keeper_start_if_wanted();
  *result = guard_return(is_socket ? *result : 0);
  return is_socket;
}

bool call_relock(struct call *call) {
  if (!connection_relock(call->connection, call->generation)) {
    call->connection = NULL;
  }
  return call->connection && table_connection(call->fd) == call->connection;
}

size_t call_slice(const struct call *call, size_t offset, size_t length, struct iovec *pieces) {
  size_t count = 0;
  for (const struct iovec *whole = call->message->msg_iov; length > 0; whole++) {
    size_t skipped = MIN(offset, whole->iov_len);
    size_t taken = MIN(length, whole->iov_len - skipped);
    if (taken > 0) {
      pieces[count++] = (struct iovec){(void *)((uintptr_t)whole->iov_base + skipped), taken};
    }
    offset -= skipped;
    length -= taken;
  }
  return count;
}

__attribute__((noinline)) static void copy(const struct call *call, size_t offset, size_t length,
                                           const struct ring *ring, uint64_t position,
                                           bool into_ring) {
  for (const struct iovec *piece = call->message->msg_iov; length > 0;) {
    if (offset >= piece->iov_len) {
      offset -= piece++->iov_len;
      continue;
    }
    size_t index = position & (ring->capacity - 1);
    size_t step = MIN(MIN(length, piece->iov_len - offset), ring->capacity - index);
    unsigned char *buffer = (unsigned char *)((uintptr_t)piece->iov_base + offset);
    memcpy(into_ring ? ring->bytes + index : buffer, into_ring ? buffer : ring->bytes + index,
           step);
    offset += step;
    position += step;
    length -= step;
  }
}

bool call_copy(const struct call *call, size_t offset, size_t length, const struct ring *ring,
               uint64_t position, bool into_ring) {
  sigjmp_buf escape;
  if (sigsetjmp(escape, 0) != 0) {
    guard.escape = NULL;
    return false;
  }
  guard.escape = &escape;
  copy(call, offset, length, ring, position, into_ring);
  guard.escape = NULL;
  return true;
}

static ssize_t move(struct call *call, size_t length, int flags, bool reads) {
  if (call->is_simple) {
    void *buffer = (void *)((uintptr_t)call->message->msg_iov->iov_base + call->done);
    return reads ? REAL(recv)(call->fd, buffer, length, flags)
                 : REAL(send)(call->fd, buffer, length, flags);
  }
  struct msghdr *message = call->message;
  struct iovec pieces[length == call->length ? 1 : message->msg_iovlen];
  struct msghdr part = {.msg_iov = pieces};
  if (length != call->length) {
    part.msg_iovlen = call_slice(call, call->done, length, pieces);
    message = &part;
  }
  ssize_t count =
      reads ? REAL(recvmsg)(call->fd, message, flags) : REAL(sendmsg)(call->fd, message, flags);
  call->is_filled_in = count >= 0 && length == call->length;
  return count;
}

ssize_t call_recv(struct call *call, size_t length, int flags) {
  return or_errno(move(call, length, call->flags | flags, true));
}

ssize_t call_send(struct call *call, size_t length, int flags) {
  return or_errno(move(call, length, call->flags | flags, false));
}

int take_deferred_error(struct stream *stream) {
  int error = stream->deferred_error;
  stream->deferred_error = 0;
  return error;
}

size_t kernel_holds(const struct connection *connection) {
  int count = 0;
  ioctl(connection->fds[0], FIONREAD, &count);
  return (size_t)count;
}

bool kernel_has(const struct connection *connection, short events) {
  return poll(&(struct pollfd){connection->fds[0], events, 0}, 1, 0) > 0;
}
