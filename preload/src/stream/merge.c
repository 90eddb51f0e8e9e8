#include "stream/merge.h"

#include "stream/identity.h"
#include "stream/report.h"

#include <poll.h>
#include <string.h>

// What one step of a read has come to, if it is no result of recv().
enum { GO_ON = 2, TAKEN = 1 };

static ssize_t dispute(struct connection *connection) {
  connection->in.control->sample = sample_word(SAMPLE_DISPUTED, 0);
  return connection_fail(connection, DISPUTE_CAUSE);
}

// Whether the bytes that the kernel has just given agree with the writer's sample.
static bool agrees_with_sample(const struct call *call, size_t count) {
  struct stream *stream = call->connection->stream;
  const struct control *control = call->connection->in.control;
  uint64_t sample = control->sample;
  size_t length = sample & 0xff;
  if (sample == sample_word(SAMPLE_WANTED, 0)) {
    return true;
  }
  int64_t skipped =
      (beyond(sample, stream->received.tcp_bytes << 8) >> 8) + (int64_t)stream->sample_matched;
  if (!is_intact(sample) || length == 0 || length > SAMPLE_BYTES || skipped < 0 ||
      (call->flags & MSG_TRUNC)) {
    return false;
  }
  size_t matched = MIN(stream->sample_matched, length);
  size_t overlap = (size_t)skipped < count ? MIN(count - (size_t)skipped, length - matched) : 0;
  unsigned char received[SAMPLE_BYTES];
  call_copy(call, call->done + (size_t)skipped, overlap,
            &(struct ring){NULL, received, SAMPLE_BYTES}, 0, true);
  bool agrees = memcmp(received, control->sample_bytes + matched, overlap) == 0;
  stream->sample_matched = matched + overlap;
  stream->is_proven = agrees && stream->sample_matched == length;
  return agrees;
}

// A killed peer's kernel does not know of unread ring bytes, and sends a FIN where TCP would reset.
static ssize_t check_end(struct connection *connection) {
  if (connection->stream->received.is_retired || !connection->has_rings ||
      connection->out.control->ended) {
    return -take_deferred_error(connection->stream);
  }
  ring_retire(&connection->out);
  if (ring_unread(&connection->out) == 0) {
    return -take_deferred_error(connection->stream);
  }
  // This leaves the socket as a reset does once its error has been reported.
  connection_reset(connection);
  getsockopt(connection->fds[0], SOL_SOCKET, SO_ERROR, &(int){0}, &(socklen_t){sizeof(int)});
  shutdown(connection->fds[0], SHUT_RDWR);
  connection->stream->received.is_retired = connection->stream->sent.is_retired = true;
  return -ECONNRESET;
}

ssize_t merge_count_tcp(struct call *call, ssize_t count) {
  struct connection *connection = call->connection;
  struct stream *stream = connection->stream;
  if (count <= 0) {
    if (count == -ECONNRESET && connection->has_rings &&
        connection->out.control->sample == sample_word(SAMPLE_DISPUTED, 0)) {
      return connection_fail(connection, DISPUTE_CAUSE);
    }
    return count == 0 && call->length > 0 ? check_end(connection) : count;
  }
  if (!(call->flags & MSG_PEEK)) {
    if (connection->has_rings && !stream->is_proven) {
      stream->tcp_writes_at_unproven_read = stream->tcp_writes;
      if (!agrees_with_sample(call, (size_t)count)) {
        connection->in.control->sample = sample_word(SAMPLE_REFUTED, 0);
        ring_retire(&connection->in);
      }
    }
    stream->received.tcp_bytes += (uint64_t)count;
    stream->read_tcp_last = true;
  }
  call->done += (size_t)count;
  return count;
}

static ssize_t take_tcp(struct call *call, size_t most) {
  return merge_count_tcp(call, call_recv(call, MIN(most, call->length - call->done), MSG_DONTWAIT));
}

// Moves the head, unless the writer has taken the bytes back to send them over TCP.
static ssize_t release(struct connection *connection, size_t count) {
  struct control *control = connection->in.control;
  struct direction *received = &connection->stream->received;
  if (replace(&control->head, packed(received->position, 0),
              packed(received->position + count, 0))) {
    received->position += count;
    received->ring_bytes += count;
    return TAKEN;
  }
  if (control->head != packed(received->position, HEAD_WITHDRAWN)) {
    return connection_fail(connection, DAMAGE_CAUSE);
  }
  control->gate = packed(received->position, GATE_RETIRED);
  return GO_ON;
}

// Copies the ring's next bytes, of which it releases so many.
static ssize_t take_ring(const struct call *call, size_t offset, size_t count, size_t released) {
  struct connection *connection = call->connection;
  bool is_copied =
      (call->flags & MSG_TRUNC) ||
      call_copy(call, offset, count, &connection->in, connection->stream->received.position, false);
  return is_copied ? release(connection, released) : -EFAULT;
}

// The kernel's bytes lie on both sides of the ring's, so one look at them leaves a gap for those.
static ssize_t peek_around_ring(struct call *call, uint64_t gate, size_t due, size_t unread) {
  size_t front = MIN(due, call->length);
  size_t middle = MIN(unread, call->length - front);
  size_t back = state_of(gate) == GATE_OPEN ? 0 : call->length - front - middle;
  size_t held = front + back > 0 ? kernel_holds(call->connection) : 0;
  if (held < front) {
    ssize_t count = take_tcp(call, front);
    return MIN(count, TAKEN);
  }
  struct iovec pieces[call->message->msg_iovlen + 1];
  struct msghdr parts = {.msg_iov = pieces, .msg_iovlen = call_slice(call, 0, front, pieces)};
  parts.msg_iovlen += call_slice(call, front + middle, back, pieces + parts.msg_iovlen);
  ssize_t count = held > 0 ? or_errno(recvmsg(call->fd, &parts, call->flags | MSG_DONTWAIT)) : 0;
  if (count < 0) {
    return count;
  }
  ssize_t step = take_ring(call, front, middle, 0);
  call->done = step == TAKEN ? (size_t)count + ((size_t)count >= front ? middle : 0) : 0;
  return step;
}

static ssize_t step_with_bytes_in_ring(struct call *call, uint64_t gate, size_t unread) {
  struct connection *connection = call->connection;
  struct stream *stream = connection->stream;
  uint64_t mark = connection->in.control->mark;
  int64_t due = beyond(mark, stream->received.tcp_bytes);
  if (!is_intact(mark)) {
    return connection_fail(connection, DAMAGE_CAUSE);
  }
  // While the gate is open, the writer's library sends nothing beyond the mark.
  if (due < 0 || (due == 0 && stream->read_tcp_last && kernel_holds(connection) > 0 &&
                  state_of(connection->in.control->gate) == GATE_OPEN)) {
    return dispute(connection);
  }
  if (call->flags & MSG_PEEK) {
    return peek_around_ring(call, gate, (size_t)due, unread);
  }
  if (due > 0) {
    ssize_t count = take_tcp(call, (size_t)due);
    if (count == 0 && !stream->received.is_retired && identity_is_connected(connection)) {
      return dispute(connection);
    }
    return count == due ? GO_ON : MIN(count, TAKEN);
  }
  stream->read_tcp_last = false;
  size_t count = MIN(unread, call->length - call->done);
  ssize_t step = take_ring(call, call->done, count, count);
  call->done += step == TAKEN ? count : 0;
  return step == TAKEN && state_of(gate) != GATE_OPEN ? GO_ON : step;
}

// The writer may use the ring and then TCP at any moment, so only what the kernel held before the
// gate was last loaded may be read.
static ssize_t step_at_admitting_gate(struct call *call, uint64_t gate) {
  struct connection *connection = call->connection;
  struct control *control = connection->in.control;
  bool is_announced = beyond(control->tcp_count, connection->stream->received.tcp_bytes) > 0;
  if (!is_announced && !kernel_has(connection, POLLIN)) {
    return control->gate == gate ? -EAGAIN : GO_ON;
  }
  size_t held = kernel_holds(connection);
  if (control->gate != gate) {
    return GO_ON;
  }
  if (held == 0) {
    // The news is the end or an error, unless the bytes are still on their way.
    return ring_seal(&connection->in) || control->gate != gate ? GO_ON : -EAGAIN;
  }
  ssize_t count = state_of(gate) == GATE_OPEN ? dispute(connection) : take_tcp(call, held);
  return MIN(count, TAKEN);
}

static ssize_t step(struct call *call, bool has_taken) {
  struct connection *connection = call->connection;
  const struct direction *received = &connection->stream->received;
  uint64_t gate = connection->in.control->gate;
  int64_t unread = ring_span(&connection->in, packed(received->position, 0), gate);
  if (unread == RING_DAMAGED) {
    return connection_fail(connection, DAMAGE_CAUSE);
  }
  bool is_ring_next = unread > 0 && beyond(connection->in.control->mark, received->tcp_bytes) <= 0;
  // The end or an error must wait for the next call.
  if (has_taken && !is_ring_next && kernel_holds(connection) == 0) {
    return TAKEN;
  }
  if (unread > 0) {
    return step_with_bytes_in_ring(call, gate, (size_t)unread);
  }
  if (gate_admits(gate)) {
    return step_at_admitting_gate(call, gate);
  }
  ssize_t count = take_tcp(call, SIZE_MAX);
  return MIN(count, TAKEN);
}

ssize_t merge_take(struct call *call) {
  size_t start = call->done;
  ssize_t result = GO_ON;
  while (result == GO_ON && call->done < call->length) {
    result = step(call, call->done > start);
  }
  return call->done > start ? (ssize_t)(call->done - start) : result;
}
