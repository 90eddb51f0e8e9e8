#include "stream/outbound.h"

#include "base/options.h"
#include "base/real.h"
#include "stream/gate.h"
#include "stream/identity.h"
#include "stream/keeper.h"
#include "stream/report.h"
#include "waiting/spin.h"
#include "waiting/watch.h"

#include <poll.h>
#include <sys/sendfile.h>

// The adapter's Outbound, Inbound and Duplex give the reasons for these.
enum { MAX_TCP_WRITE = 256 << 10, ROOM_WORTH_WAITING_FOR = 4 << 10, SMALL_MESSAGE = 4 << 10 };
enum { ONE_WAY_WRITES = 16, TCP_WRITES_BEFORE_NAGLE = 256, RESEND_MILLIS = 1000 };
#define PATIENCE_NANOS (10 * MILLISECOND)

// Any other asks for something that only the kernel does.
enum { PLAIN_FLAGS = MSG_DONTWAIT | MSG_NOSIGNAL | MSG_MORE | MSG_EOR };

enum ring_write { WRITTEN, NOT_ADMITTED, FULL };

void outbound_attach(struct connection *connection) {
  struct stream *stream = connection->stream;
  stream->sent.position = stream->room_end = stream->open_gate = 0;
  stream->next_contact = 0;
  publish(&connection->out.control->tcp_count, checked(stream->sent.tcp_bytes));
}

// A damaged head leaves none, and is for the reader to report.
static size_t room(struct connection *connection) {
  struct stream *stream = connection->stream;
  const struct ring *ring = &connection->out;
  int64_t unread = ring_span(ring, ring->control->head, packed(stream->sent.position, 0));
  size_t free_bytes = unread == RING_DAMAGED ? 0 : ring->capacity - (size_t)unread;
  stream->room_end = stream->sent.position + free_bytes;
  return free_bytes;
}

// Two connections may well carry the same requests, so where there are answers, those must be
// proven too.
static bool may_open(const struct connection *connection) {
  const struct stream *stream = connection->stream;
  return connection->out.control->gate == packed(stream->sent.position, GATE_INVITED) &&
         stream->sent.in_kernel == 0 &&
         (stream->is_proven ||
          stream->tcp_writes - stream->tcp_writes_at_unproven_read >= ONE_WAY_WRITES) &&
         keeper_runs();
}

static bool advance_gate(struct connection *connection, uint64_t expected, size_t length) {
  struct stream *stream = connection->stream;
  uint64_t advanced = packed(stream->sent.position + length, GATE_OPEN);
  bool won = replace(&connection->out.control->gate, expected, advanced);
  stream->open_gate = won ? advanced : 0;
  return won;
}

static bool open_gate(struct connection *connection, size_t length) {
  struct stream *stream = connection->stream;
  nagle_suspend(connection);
  spin_note_peer(false);
  stream->backlog_bytes = stream->sent.tcp_bytes - stream->last_mark;
  stream->last_mark = stream->sent.tcp_bytes;
  publish(&connection->out.control->mark, checked(stream->last_mark));
  return advance_gate(connection, packed(stream->sent.position, GATE_INVITED), length);
}

static enum ring_write write_ring(struct call *call, size_t length) {
  struct connection *connection = call->connection;
  struct stream *stream = connection->stream;
  // It trusts that an open gate is still open: loading it first would fetch its line twice.
  if (!stream->open_gate && !may_open(connection)) {
    return NOT_ADMITTED;
  }
  if (stream->sent.position + length > stream->room_end && room(connection) < length) {
    return FULL;
  }
  if (!call_copy(call, call->done, length, &connection->out, stream->sent.position, true) ||
      clock_now() >= stream->next_contact ||
      (!(stream->open_gate && advance_gate(connection, stream->open_gate, length)) &&
       !(may_open(connection) && open_gate(connection, length)))) {
    return NOT_ADMITTED;
  }
  stream->sent.position += length;
  stream->sent.ring_bytes += length;
  stream->ring_writes_since_wait++;
  call->done += length;
  return WRITTEN;
}

// Returns whether there is room now. The connection may have closed meanwhile.
static bool await_room(struct call *call, size_t length, int64_t patience) {
  struct connection *connection = call->connection;
  spin_credit(connection->stream->ring_writes_since_wait);
  connection->stream->ring_writes_since_wait = 0;
  // A reader that is behind on TCP gets a nanosecond for each byte to catch up.
  if (patience <= 0 || !spin_begin(patience, (int64_t)connection->stream->backlog_bytes)) {
    return false;
  }
  connection->stream->backlog_bytes = 0;
  size_t wanted = MAX(length, MIN(ROOM_WORTH_WAITING_FOR, connection->out.capacity / 2));
  bool in_time = true;
  while (in_time && room(connection) < wanted && gate_admits(connection->out.control->gate)) {
    connection_unlock(connection);
    in_time = spin_pause();
    if (!call_relock(call) || !connection->has_rings) {
      return false;
    }
  }
  spin_end(room(connection) >= wanted);
  return room(connection) >= length;
}

// Comes before the kernel is given anything. Returns whether the reader was awake.
static bool turn_to_tcp(struct connection *connection) {
  bool was_awake = connection->has_rings && ring_seal(&connection->out);
  connection->stream->open_gate = 0;
  if (connection->has_rings && connection->out.control->recalled) {
    outbound_resend(connection);
  }
  return was_awake;
}

static void go_outside(struct call *call) {
  call->connection->stream->sent.in_kernel++;
  connection_unlock(call->connection);
  guard_leave();
}

// Returns whether the connection is still there, and has rings.
static bool come_back(struct call *call, ssize_t count) {
  guard_enter();
  call_relock(call);
  struct connection *connection = call->connection;
  if (!connection) {
    return false;
  }
  struct stream *stream = connection->stream;
  stream->sent.in_kernel--;
  stream->sent.tcp_bytes += (uint64_t)MAX(count, 0);
  stream->tcp_writes += count > 0;
  if (connection->has_rings) {
    publish(&connection->out.control->tcp_count, checked(stream->sent.tcp_bytes));
  }
  return connection->has_rings;
}

// Returns the word that it has posted, which is 0 unless the reader is asking.
static uint64_t post_sample(const struct call *call, size_t length) {
  struct connection *connection = call->connection;
  struct control *control = connection->out.control;
  uint64_t wanted = sample_word(SAMPLE_WANTED, 0);
  // Beside another write, this one's place in the stream is not known.
  if (!connection->has_rings || control->sample != wanted || connection->stream->sent.in_kernel ||
      (call->flags & ~PLAIN_FLAGS)) {
    return 0;
  }
  length = MIN(length, SAMPLE_BYTES);
  call_copy(call, call->done, length, &(struct ring){NULL, control->sample_bytes, SAMPLE_BYTES}, 0,
            true);
  uint64_t posted = sample_word(connection->stream->sent.tcp_bytes, length);
  return replace(&control->sample, wanted, posted) ? posted : 0;
}

static void note_tcp_write(struct connection *connection, size_t count, int64_t start) {
  if (count <= SMALL_MESSAGE) {
    spin_note_send(clock_now() - start);
  }
  spin_note_peer(true);
  // A stream of small TCP writes is several times faster with Nagle's algorithm.
  if (++connection->stream->tcp_run >= TCP_WRITES_BEFORE_NAGLE &&
      !gate_admits(connection->in.control->gate)) {
    nagle_resume(connection);
  }
}

static ssize_t write_tcp(struct call *call, size_t length) {
  struct connection *connection = call->connection;
  bool was_awake = turn_to_tcp(connection);
  uint64_t posted = post_sample(call, length);
  int64_t start = connection->has_rings ? clock_now() : 0;
  go_outside(call);
  ssize_t count = call_send(call, length, call->done > 0 ? MSG_NOSIGNAL : 0);
  if (!come_back(call, count) || start == 0) {
    return count;
  }
  if (posted && count < (ssize_t)(posted & 0xff)) {
    // The next write may hold other bytes.
    replace(&connection->out.control->sample, posted,
            count > 0 ? checked((posted & ~UINT64_C(0xff)) | (uint64_t)count)
                      : sample_word(SAMPLE_WANTED, 0));
  }
  if (count > 0) {
    // What the kernel holds back for more would keep the ring's bytes waiting.
    connection->stream->next_contact = call->flags & MSG_MORE ? 0 : start + options.contact_nanos;
    if (!was_awake) {
      note_tcp_write(connection, (size_t)count, start);
    }
  }
  return count;
}

// Puts in all that it can, and returns how much is to go over TCP next.
static size_t fill_ring(struct call *call) {
  int64_t first_wait = 0;
  while (call->connection && call->connection->has_rings && call->done < call->length) {
    struct connection *connection = call->connection;
    size_t rest = call->length - call->done;
    size_t piece = MIN(rest, MIN(MAX_PUBLISHED, connection->out.capacity));
    enum ring_write result = write_ring(call, piece);
    if (result == NOT_ADMITTED) {
      report_hindrance(connection, spin_is_resting() ? BUSY_CORES : LONG_WAITS);
      return MIN(rest, MAX_TCP_WRITE);
    }
    if (result == FULL) {
      // The kernel would take the bytes without the reader's help.
      int64_t now = clock_now();
      first_wait = first_wait && !call_blocks(call) ? first_wait : now;
      report_hindrance(connection, SLOW_READER);
      if (!await_room(call, piece, PATIENCE_NANOS - (now - first_wait))) {
        return call->connection && call_blocks(call) ? MIN(rest, MAX_TCP_WRITE) : rest;
      }
    }
  }
  return call->length - call->done;
}

static bool is_still_open(const struct call *call) {
  return call->connection && table_connection(call->fd) == call->connection;
}

ssize_t outbound_write(struct call *call) {
  struct stream *stream = call->connection->stream;
  if (stream->has_failed || stream->deferred_error) {
    return stream->has_failed ? -ECONNRESET : -take_deferred_error(stream);
  }
  if (call->flags & MSG_OOB) {
    // The receiver's timing decides whether that byte joins the stream.
    outbound_retire(call->connection);
  }
  bool is_plain = !(call->flags & ~PLAIN_FLAGS) && !call->message->msg_controllen;
  ssize_t count = 0;
  size_t asked = 0;
  while (call->done < call->length && count == (ssize_t)asked && is_still_open(call)) {
    asked = is_plain ? fill_ring(call) : call->length;
    count = !is_still_open(call) ? -EBADF : asked > 0 ? write_tcp(call, asked) : 0;
    call->done += (size_t)MAX(count, 0);
  }
  if (call->connection && call->connection->has_rings) {
    watches_note_use(call->connection);
  }
  if (call->connection && call->done > 0 && (count == -ECONNRESET || count == -ETIMEDOUT)) {
    call->connection->stream->deferred_error = (int)-count;
  }
  return call->done > 0 ? (ssize_t)call->done : count;
}

ssize_t outbound_send_file(struct call *call, int file, off_t *offset, size_t length) {
  if (call->connection->stream->has_failed) {
    return -ECONNRESET;
  }
  turn_to_tcp(call->connection);
  report_hindrance(call->connection, SENDS_FILES);
  go_outside(call);
  ssize_t count = or_errno(REAL(sendfile)(call->fd, file, offset, length));
  come_back(call, count);
  return count;
}

// A writable socket has a third of its buffer free, of which half may go to the kernel's books.
static bool fits_in_kernel(const struct connection *connection, size_t bytes) {
  int size = 0;
  getsockopt(connection->fds[0], SOL_SOCKET, SO_SNDBUF, &size, &(socklen_t){sizeof size});
  return bytes <= (size_t)size / 4 && kernel_has(connection, POLLOUT);
}

// Returns how many bytes it has taken back from the reader.
static size_t withdraw(struct connection *connection) {
  struct control *control = connection->out.control;
  struct direction *sent = &connection->stream->sent;
  for (size_t last = SIZE_MAX, unread;
       (unread = connection->out.capacity - room(connection)) > 0 && unread < last; last = unread) {
    uint64_t head = sent->position - unread;
    if (replace(&control->head, packed(head, 0), packed(head, HEAD_WITHDRAWN))) {
      control->gate = packed(head, GATE_RETIRED);
      sent->position = head;
      sent->ring_bytes -= unread;
      return unread;
    }
  }
  return 0;
}

static bool send_from_ring(struct connection *connection, size_t length) {
  const struct ring *ring = &connection->out;
  struct direction *sent = &connection->stream->sent;
  for (size_t done = 0; done < length;) {
    size_t index = (sent->position + done) & (ring->capacity - 1);
    ssize_t count = send(connection->fds[0], ring->bytes + index,
                         MIN(length - done, ring->capacity - index), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0 && (errno != EAGAIN || poll(&(struct pollfd){connection->fds[0], POLLOUT, 0}, 1,
                                              RESEND_MILLIS) == 0)) {
      return false;
    }
    done += (size_t)MAX(count, 0);
    sent->tcp_bytes += (uint64_t)MAX(count, 0);
  }
  return true;
}

void outbound_resend(struct connection *connection) {
  struct stream *stream = connection->stream;
  int fd = connection->fds[0];
  ring_retire(&connection->out);
  size_t unread = ring_unread(&connection->out);
  if (unread == 0 || stream->sent.is_retired || stream->sent.in_kernel || stream->deferred_error ||
      stream->sent.tcp_bytes != stream->last_mark || !identity_is_current(connection) ||
      !fits_in_kernel(connection, unread)) {
    return;
  }
  // If this process dies halfway, the reader must get a reset and not a clean end.
  struct linger linger = {0};
  getsockopt(fd, SOL_SOCKET, SO_LINGER, &linger, &(socklen_t){sizeof linger});
  setsockopt(fd, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1}, sizeof linger);
  if (!send_from_ring(connection, withdraw(connection))) {
    stream->deferred_error = ECONNRESET;
    connection_reset(connection);
  }
  setsockopt(fd, SOL_SOCKET, SO_LINGER, &linger, sizeof linger);
}

void outbound_retire(struct connection *connection) {
  if (connection->has_rings) {
    outbound_resend(connection);
  }
  connection->stream->sent.is_retired = true;
}
