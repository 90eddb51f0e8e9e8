#include "stream/gate.h"

#include "stream/call.h"
#include "stream/keeper.h"
#include "waiting/watch.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

static void tell_ends(struct connection *connection) {
  const struct stream *stream = connection->stream;
  if (stream->received.is_retired) {
    ring_retire(&connection->in);
  }
  if (stream->sent.is_retired) {
    ring_retire(&connection->out);
  }
  if (stream->has_ended_output) {
    connection->in.control->ended = 1;
  }
}

void gate_attach(struct connection *connection) {
  struct stream *stream = connection->stream;
  stream->received.position = stream->sample_matched = 0;
  stream->is_proven = false;
  stream->tcp_writes_at_unproven_read = stream->tcp_writes;
  replace(&connection->in.control->sample, sample_word(SAMPLE_NONE, 0),
          sample_word(SAMPLE_WANTED, 0));
  tell_ends(connection);
}

enum input gate_input(struct connection *connection) {
  if (!connection->has_rings) {
    return INPUT_KERNEL_ONLY;
  }
  const struct direction *received = &connection->stream->received;
  struct control *control = connection->in.control;
  uint64_t tcp_count = control->tcp_count;
  uint64_t gate = control->gate;
  int64_t unread = ring_span(&connection->in, packed(received->position, 0), gate);
  if (unread != 0) {
    uint64_t mark = control->mark;
    bool is_behind = unread > 0 && is_intact(mark) && beyond(mark, received->tcp_bytes) > 0;
    return is_behind ? INPUT_BEFORE_RING : INPUT_IN_RING;
  }
  if (state_of(gate) >= GATE_RETIRED) {
    return INPUT_KERNEL_ONLY;
  }
  return beyond(tcp_count, received->tcp_bytes) > 0 ? INPUT_TCP_DUE : INPUT_NOT_YET;
}

static bool has_sleeper(struct connection *connection) {
  for (int i = 0; i < connection->fd_count; i++) {
    if (table_entry(connection->fds[i])->sleepers > 0) {
      return true;
    }
  }
  const struct stream *stream = connection->stream;
  return stream->received.in_kernel > 0 || stream->holders > 1 || connection->has_departed ||
         !watches_admit_invitation(connection);
}

bool gate_invite(struct connection *connection) {
  struct stream *stream = connection->stream;
  word *shared = &connection->in.control->gate;
  uint64_t gate = *shared;
  uint64_t head = stream->received.position;
  stream->empty_reads = 0;
  if (gate_admits(gate)) {
    return true;
  }
  if (!stream->is_proven ||
      (gate != packed(head, GATE_SHUT) && gate != packed(head, GATE_SEALED)) ||
      has_sleeper(connection) || !keeper_runs()) {
    return false;
  }
  nagle_suspend(connection);
  return replace(shared, gate, packed(head, GATE_INVITED));
}

enum input gate_close(struct connection *connection) {
  if (connection->has_rings) {
    ring_seal(&connection->in);
  }
  return gate_input(connection);
}

bool gate_is_drained(const struct connection *connection) {
  return connection->in.control->gate ==
         packed(connection->stream->received.position, GATE_RETIRED);
}

void gate_recall(struct connection *connection) {
  connection->segment->header->given_back = 1;
  connection->in.control->recalled = 1;
  ring_retire(&connection->in);
}

bool gate_can_recall(const struct connection *connection) {
  uint64_t in_kernel = connection->stream->received.tcp_bytes + kernel_holds(connection);
  return beyond(connection->in.control->mark, in_kernel) >= 0 && !kernel_has(connection, POLLRDHUP);
}

void gate_shut_down(struct connection *connection, int how) {
  struct stream *stream = connection->stream;
  stream->received.is_retired |= how != SHUT_WR;
  stream->sent.is_retired |= how != SHUT_RD;
  stream->has_ended_output |= how != SHUT_RD;
  if (connection->has_rings) {
    tell_ends(connection);
  }
}

void nagle_suspend(struct connection *connection) {
  struct stream *stream = connection->stream;
  int fd = connection->fds[0];
  stream->tcp_run = 0;
  if (!stream->is_nagle_suspended) {
    stream->is_nagle_suspended = true;
    getsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &stream->wanted_no_delay, &(socklen_t){sizeof(int)});
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
  }
}

void nagle_resume(struct connection *connection) {
  struct stream *stream = connection->stream;
  if (stream->is_nagle_suspended) {
    stream->is_nagle_suspended = false;
    setsockopt(connection->fds[0], IPPROTO_TCP, TCP_NODELAY, &stream->wanted_no_delay, sizeof(int));
  }
}
