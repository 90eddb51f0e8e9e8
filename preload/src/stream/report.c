#include "stream/report.h"

#include "base/log.h"
#include "shared/place.h"
#include "shared/status.h"
#include "stream/identity.h"

#include <inttypes.h>

static const char *const reasons[] = {
    [REASON_NONE] = "paired",
    [REASON_NOT_BUSY] = "not-busy (it has not been busy enough to pair)",
    [REASON_NO_ANSWER] = ("no-answer (the peer has neither agent nor library, is another user, "
                          "does not share shm-dir, is behind NAT or a proxy, or is not busy)"),
    [REASON_REMOTE_PEER] = "remote-peer (the peer is on another host)",
    [REASON_NO_ROOM] = ("no-room (one end has reached its memory option or is near its cgroup's "
                        "limit, or shm-dir is too full)"),
    [REASON_OTHER_VERSION] = "other-version (the peer's agent lays out shared memory differently)",
    [REASON_PAIR_NEVER] = "pair-never (pair=never is set)",
    [REASON_NO_SHM_DIR] = "no-shm-dir (shm-dir cannot be used)",
    [REASON_CLOSED] = "closed (it ended while pairing)",
    [REASON_AMBIGUOUS_ADDRESS] = ("ambiguous-address (the socket that mirrors its endpoints could "
                                  "not be shown to be its peer)"),
    [REASON_IDLE] = "idle (it has given its memory back while idle)",
    [REASON_DESCRIPTOR_TAKEN] =
        "descriptor-taken (its descriptor may be used in a way that Shunt cannot see)",
    [REASON_DAMAGED] = "damaged (its shared memory was overwritten)",
    [REASON_NOT_PAYING] = ("not-paying (it has paired, but spinning does not pay: its waits are "
                           "long, the cores are busy, or it sends files)"),
};

static bool mend(void *address) {
  return status_mend(address) || segment_mend(address);
}

bool report_presence(void) {
  guard_catch_faults(mend);
  return place_enter();
}

atomic_bool report_is_server;

void report_serving(void) {
  static atomic_int tried_by;
  report_is_server = true;
  // A folder that cannot be used is not tried for each connection.
  if (!status && !guard.handlers_running && atomic_exchange(&tried_by, getpid()) != getpid()) {
    pthread_mutex_lock(&store_lock);
    report_presence();
    pthread_mutex_unlock(&store_lock);
  }
}

void report_exit(bool for_good) {
  pthread_mutex_lock(&store_lock);
  status_remove(for_good);
  pthread_mutex_unlock(&store_lock);
}

void report_list(struct connection *connection) {
  if (status && !connection->slot) {
    pthread_mutex_lock(&store_lock);
    connection->slot = status_list(&connection->stream->local, &connection->stream->peer);
    pthread_mutex_unlock(&store_lock);
    report_reason(connection);
    report_counts(connection);
  }
}

void report_unlist(struct connection *connection) {
  if (connection->slot) {
    pthread_mutex_lock(&store_lock);
    status_unlist(connection->slot);
    pthread_mutex_unlock(&store_lock);
    connection->slot = NULL;
  }
}

void report_reason(struct connection *connection) {
  const struct pairing *pairing = &connection->stream->pairing;
  if (connection->slot) {
    publish(&connection->slot->reason, pairing->state == PAIRED ? REASON_NONE : pairing->reason);
  }
}

// The two endpoints as text.
struct ends {
  char local[ENDPOINT_TEXT];
  char peer[ENDPOINT_TEXT];
};

static struct ends ends_of(const struct stream *stream) {
  struct ends ends;
  endpoint_text(&stream->local, ends.local);
  endpoint_text(&stream->peer, ends.peer);
  return ends;
}

void report_failure(struct connection *connection, const char *cause) {
  struct ends ends = ends_of(connection->stream);
  log_line(LOG_WARN, "resetting %s to %s: %s", ends.local, ends.peer, cause);
}

static enum reason reason_for_tcp(const struct stream *stream) {
  enum reason reason = stream->pairing.reason;
  if (stream->sent.ring_bytes + stream->received.ring_bytes > 0) {
    return REASON_NONE;
  }
  if (reason == REASON_NOT_BUSY && !endpoint_is_on_this_host(&stream->peer)) {
    return REASON_REMOTE_PEER;
  }
  bool is_telling = reason == REASON_DESCRIPTOR_TAKEN || reason == REASON_AMBIGUOUS_ADDRESS;
  return stream->pairing.has_paired && !is_telling ? REASON_NOT_PAYING : reason;
}

void report_end(struct connection *connection) {
  const struct stream *stream = connection->stream;
  if (!report_wants_all() || !identity_describe(connection)) {
    return;
  }
  struct ends ends = ends_of(stream);
  enum reason reason = reason_for_tcp(stream);
  log_line(LOG_INFO,
           "connection local=%s peer=%s sent.ring=%" PRIu64 " sent.tcp=%" PRIu64
           " received.ring=%" PRIu64 " received.tcp=%" PRIu64 "%s%s",
           ends.local, ends.peer, stream->sent.ring_bytes, stream->sent.tcp_bytes,
           stream->received.ring_bytes, stream->received.tcp_bytes, reason ? " reason=" : "",
           reason ? reasons[reason] : "");
}
