#include "stream/inbound.h"

#include "base/options.h"
#include "stream/gate.h"
#include "stream/merge.h"
#include "waiting/spin.h"
#include "waiting/watch.h"

#include <poll.h>

// So many empty reads in a row are a reader that polls, which is as good as one that spins.
enum { EMPTY_READS_BEFORE_INVITING = 4 };

// The call is to look at the connection again. No system call returns it.
enum { LOOK_AGAIN = -EINPROGRESS };

static int64_t receive_timeout(const struct call *call) {
  struct timeval limit = {0};
  getsockopt(call->fd, SOL_SOCKET, SO_RCVTIMEO, &limit, &(socklen_t){sizeof limit});
  int64_t nanos = MIN(limit.tv_sec, INT32_MAX) * SECOND + limit.tv_usec * MICROSECOND;
  return nanos > 0 ? nanos : FOREVER;
}

// The gate admits no bytes, and nobody invites until the call is back.
static ssize_t read_in_kernel(struct call *call) {
  call->connection->stream->received.in_kernel++;
  connection_unlock(call->connection);
  guard_leave();
  ssize_t count = call_recv(call, call->length - call->done, 0);
  guard_enter();
  call_relock(call);
  if (!call->connection) {
    call->done += (size_t)MAX(count, 0);
    return count;
  }
  call->connection->stream->received.in_kernel--;
  return merge_count_tcp(call, count);
}

// Lets the handlers run, and does what the kernel does with a read that they have interrupted.
static ssize_t follow_signal(struct call *call) {
  if (call->done > 0 || !guard_restarts() || receive_timeout(call) != FOREVER) {
    return -EINTR;
  }
  connection_unlock(call->connection);
  guard_leave();
  guard_enter();
  return call_relock(call) ? LOOK_AGAIN : -EBADF;
}

// Returns 0 if the spin has found nothing.
static ssize_t spin_for_input(struct call *call) {
  // The kernel counts a timeout in coarser steps than a usual spin.
  int64_t timeout = options.spin_nanos > MILLISECOND ? receive_timeout(call) : FOREVER;
  if (!spin_begin(timeout, 0) || !gate_invite(call->connection)) {
    return 0;
  }
  enum input input;
  for (bool in_time = true; (input = gate_input(call->connection)) == INPUT_NOT_YET && in_time;) {
    if (spin_is_kernel_due() && kernel_has(call->connection, POLLIN)) {
      input = INPUT_TCP_DUE;
      break;
    }
    connection_unlock(call->connection);
    in_time = spin_pause();
    if (!call_relock(call)) {
      return -EBADF;
    }
  }
  spin_end(input == INPUT_IN_RING);
  if (input >= INPUT_TCP_DUE) {
    return 1;
  }
  return guard.put_off ? follow_signal(call) : spin_elapsed() >= timeout ? -EAGAIN : 0;
}

// Waits while the ring holds bytes, so that a read in the kernel might pass them by. The wait is
// short, as another thread may take what would have ended it.
static ssize_t nap(struct call *call, short events, int64_t *deadline) {
  int64_t now = clock_now();
  if (*deadline == 0) {
    int64_t timeout = receive_timeout(call);
    *deadline = timeout == FOREVER ? FOREVER : now + timeout;
  }
  if (guard.put_off) {
    return follow_signal(call);
  }
  if (now >= *deadline) {
    return -EAGAIN;
  }
  connection_unlock(call->connection);
  poll(&(struct pollfd){call->fd, events, 0}, 1, 1);
  return call_relock(call) ? LOOK_AGAIN : -EBADF;
}

// Returns once it has something, or the end, or an error.
static ssize_t await_and_take(struct call *call, int64_t *deadline) {
  ssize_t found = gate_input(call->connection) >= INPUT_BEFORE_RING ? 1 : spin_for_input(call);
  ssize_t count = found > 0 && call->connection->has_rings ? merge_take(call) : -EAGAIN;
  if (found < 0 || count != -EAGAIN) {
    return found < 0 ? found : count;
  }
  enum input input = gate_close(call->connection);
  if (input >= INPUT_BEFORE_RING) {
    return input == INPUT_IN_RING ? LOOK_AGAIN : nap(call, POLLIN, deadline);
  }
  count = read_in_kernel(call);
  // The kernel has already waited for all that it would.
  call->flags &= ~MSG_WAITALL;
  return count;
}

static ssize_t read_blocking(struct call *call) {
  int64_t deadline = 0;
  size_t peeked = 0;
  while (true) {
    ssize_t count = call->connection->stream->has_failed ? -ECONNRESET
                    : call->connection->has_rings        ? await_and_take(call, &deadline)
                                                         : read_in_kernel(call);
    bool wants_more = count > 0 && call->done < call->length && (call->flags & MSG_WAITALL) &&
                      call->connection && call->connection->has_rings;
    if (wants_more && (call->flags & MSG_PEEK)) {
      // Once the stream has ended, the next look is the last.
      call->flags &= kernel_has(call->connection, POLLRDHUP) ? ~MSG_WAITALL : ~0;
      peeked = call->done;
      count = nap(call, POLLRDHUP, &deadline);
      call->done = count == LOOK_AGAIN ? 0 : peeked;
    } else if (wants_more) {
      continue;
    }
    if (count != LOOK_AGAIN) {
      return count;
    }
  }
}

static ssize_t read_at_once(struct call *call) {
  struct stream *stream = call->connection->stream;
  ssize_t count = merge_take(call);
  stream->empty_reads = count == -EAGAIN ? stream->empty_reads + 1 : 0;
  if (stream->empty_reads >= EMPTY_READS_BEFORE_INVITING) {
    gate_invite(call->connection);
  }
  return count;
}

ssize_t inbound_read(struct call *call) {
  struct connection *connection = call->connection;
  if (connection->stream->has_failed) {
    return -ECONNRESET;
  }
  if (!connection->has_rings) {
    return read_in_kernel(call);
  }
  if (call->length == 0) {
    return gate_close(connection) >= INPUT_BEFORE_RING ? 0 : read_in_kernel(call);
  }
  ssize_t count = call_blocks(call) ? read_blocking(call) : read_at_once(call);
  if (call->connection) {
    watches_note_use(connection);
    if (call->done > 0 && count < 0 && count != -EINTR && count != -EAGAIN && count != -EBADF &&
        count != -EFAULT) {
      connection->stream->deferred_error = (int)-count;
    }
  }
  return call->done > 0 ? (ssize_t)call->done : count;
}

size_t inbound_available(struct connection *connection, size_t in_kernel) {
  if (!connection->has_rings) {
    return in_kernel;
  }
  size_t unread = ring_unread(&connection->in);
  int64_t due = beyond(connection->in.control->mark, connection->stream->received.tcp_bytes);
  return in_kernel + (due > (int64_t)in_kernel ? 0 : unread);
}
