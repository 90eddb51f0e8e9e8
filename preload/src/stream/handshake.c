#include "stream/handshake.h"

#include "base/log.h"
#include "shared/budget.h"
#include "shared/place.h"
#include "shared/status.h"
#include "stream/identity.h"
#include "stream/keeper.h"
#include "stream/report.h"

#include <fcntl.h>
#include <sys/stat.h>

static struct move unmoved(const struct connection *connection) {
  return (struct move){connection->stream->pairing.state, REASON_NONE};
}

static int64_t signed_stamp(const struct stream *stream) {
  return stream->is_accepted ? -stream->stamp : stream->stamp;
}

static bool is_ring_size(uint64_t bytes) {
  return bytes >= MIN_RING && bytes <= MAX_RING && !(bytes & (bytes - 1));
}

static size_t largest_affordable_ring(void) {
  return budget_can_spare(segment_size(options.bulk_ring_bytes)) ? options.bulk_ring_bytes
                                                                 : options.ring_bytes;
}

static void hold(struct connection *connection, struct segment *segment) {
  struct pairing *pairing = &connection->stream->pairing;
  pairing->segment_number = segment->number = ++pairing->segments_had;
  segment->user = connection;
  connection->segment = segment;
}

static void let_go(struct connection *connection) {
  connection->segment = NULL;
  connection->stream->pairing.segment_number = 0;
}

// An end that has said yes gives the rings back instead, as the peer may have them.
static void refuse(struct connection *connection, enum answer answer) {
  struct segment *segment = connection->segment;
  struct header *header = segment->header;
  if (segment->ring_bytes && header->answers[segment->role] == ANSWER_YES) {
    header->given_back = 1;
    for (int end = 0; end < 2; end++) {
      struct ring ring = segment_ring(segment, end);
      ring_retire(&ring);
    }
  } else {
    header->answers[segment->role] = answer;
  }
  if (segment->offered_inode) {
    // Whoever else has claimed it may have died before unlinking it.
    header->claim = 1;
    char path[PATH_ROOM];
    place_offer_path(path, &connection->stream->local, &connection->stream->peer);
    place_remove(path, segment->offered_inode);
  }
  segment_drop(segment);
  let_go(connection);
}

static struct move refusal(struct connection *connection, enum pairing_state next,
                           enum reason reason) {
  if (connection->segment) {
    refuse(connection, reason == REASON_NO_ROOM ? ANSWER_NO_ROOM : ANSWER_GONE);
  }
  return (struct move){next, reason};
}

static struct move no_room(struct connection *connection) {
  return refusal(connection, NO_ROOM, REASON_NO_ROOM);
}

static struct move trouble(struct connection *connection, const char *path, int error) {
  log_staying_on_tcp("cannot be used in shm-dir", path, error);
  return error == ENOSPC ? no_room(connection) : refusal(connection, ON_TCP, REASON_NO_SHM_DIR);
}

static struct move say_yes(struct connection *connection, enum pairing_state next) {
  enum reason obstacle = identity_late_obstacle(connection);
  if (obstacle) {
    return refusal(connection, ON_TCP, obstacle);
  }
  keeper_is_wanted = true;
  struct segment *segment = connection->segment;
  segment->header->pids[segment->role] = (uint64_t)getpid();
  segment->header->answers[segment->role] = ANSWER_YES;
  return (struct move){next, REASON_NONE};
}

static struct move reserve_rings(struct connection *connection, int file, size_t offered) {
  struct segment *segment = connection->segment;
  size_t affordable = largest_affordable_ring();
  size_t ring_bytes = MIN(offered, affordable);
  if (connection->stream->pairing.state == NO_ROOM ||
      !budget_has_room_for(segment_size(ring_bytes)) ||
      budget_reserve(file, PAGE, 2 * ring_bytes) < 0) {
    return no_room(connection);
  }
  segment->ring_bytes = ring_bytes;
  segment_charge(segment, segment_size(ring_bytes));
  segment->header->agreed_ring = checked(ring_bytes);
  segment->header->lease = packed(0, LEASE_IN_USE);
  for (int end = 0; end < 2; end++) {
    struct ring ring = segment_ring(segment, end);
    ring_reset(&ring);
  }
  return say_yes(connection, JOINED);
}

static struct move join(struct connection *connection, const char *path, int file) {
  struct header offer;
  struct stat found;
  if (fstat(file, &found) != 0) {
    return trouble(connection, path, errno);
  }
  bool is_live = place_read_offer(file, &offer) && place_is_alive(offer.offerer_id);
  if (is_live && offer.version != SEGMENT_VERSION) {
    return (struct move){ON_TCP, REASON_OTHER_VERSION};
  }
  if (!is_live || !is_ring_size(offer.offered_ring) ||
      (size_t)found.st_size < segment_size(offer.offered_ring)) {
    place_remove(path, found.st_ino);
    return unmoved(connection);
  }
  if (place.boot && offer.boot && offer.boot != place.boot) {
    return (struct move){ON_TCP, REASON_AMBIGUOUS_ADDRESS};
  }
  struct segment *segment = segment_map(file, offer.offered_ring, JOINER);
  if (!segment) {
    return no_room(connection);
  }
  if (!replace(&segment->header->claim, 0, 1)) {
    segment_unmap(segment);
    return unmoved(connection);
  }
  hold(connection, segment);
  place_remove(path, found.st_ino);
  if (!identity_is_connected(connection)) {
    return refusal(connection, ON_TCP, REASON_CLOSED);
  }
  if (offer.signed_stamp != -signed_stamp(connection->stream)) {
    refuse(connection, ANSWER_STRANGER);
    return (struct move){connection->stream->pairing.state, REASON_AMBIGUOUS_ADDRESS};
  }
  return reserve_rings(connection, file, offer.offered_ring);
}

// Writes the offer under another name, so that it appears whole.
static struct move post(struct connection *connection, const char *path, const char *draft,
                        int file, size_t ring_bytes) {
  struct header offer = {.magic = SEGMENT_MAGIC,
                         .version = SEGMENT_VERSION,
                         .offerer_id = place.id,
                         .boot = place.boot,
                         .offered_ring = ring_bytes,
                         .signed_stamp = signed_stamp(connection->stream)};
  struct stat made;
  if (pwrite(file, &offer, sizeof offer, 0) < 0 || fstat(file, &made) != 0 ||
      ftruncate(file, (off_t)segment_size(ring_bytes)) != 0) {
    return trouble(connection, draft, errno);
  }
  struct segment *segment = segment_map(file, ring_bytes, OFFERER);
  if (!segment) {
    return no_room(connection);
  }
  if (link(draft, path) != 0) {
    int error = errno;
    segment_drop(segment);
    return error == EEXIST ? unmoved(connection) : trouble(connection, path, error);
  }
  segment->offered_inode = made.st_ino;
  segment_charge(segment, PAGE);
  hold(connection, segment);
  return (struct move){OFFERED, REASON_NONE};
}

static struct move make_offer(struct connection *connection, const char *path) {
  size_t ring_bytes =
      connection->stream->meter.is_bulk ? largest_affordable_ring() : options.ring_bytes;
  if (!budget_has_room_for(segment_size(ring_bytes))) {
    return no_room(connection);
  }
  char draft[PATH_ROOM];
  place_path(draft, "draft", place.id);
  int file = place_create(draft);
  if (file < 0) {
    return trouble(connection, draft, errno);
  }
  struct move move = post(connection, path, draft, file, ring_bytes);
  unlink(draft);
  close(file);
  return move;
}

static struct move look(struct connection *connection, bool may_offer) {
  if (!report_presence()) {
    return (struct move){ON_TCP, REASON_NO_SHM_DIR};
  }
  // A busy connection comes before a spare that another might use.
  if (segment_count > 0 && !budget_can_spare(segment_size(options.ring_bytes))) {
    segment_expire_spares(0);
  }
  char path[PATH_ROOM];
  place_offer_path(path, &connection->stream->local, &connection->stream->peer);
  int file = open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
  if (file < 0) {
    return errno != ENOENT ? trouble(connection, path, errno)
           : may_offer     ? make_offer(connection, path)
                           : unmoved(connection);
  }
  struct move move = join(connection, path, file);
  close(file);
  return move;
}

static bool abandon(struct connection *connection) {
  struct segment *segment = connection->segment;
  if (segment && segment_withdraw_proposal(segment)) {
    segment_shelve(segment, false, false);
    let_go(connection);
  } else if (segment) {
    bool was_wanted = segment->header->answers[!segment->role] == ANSWER_YES;
    refuse(connection, ANSWER_GONE);
    return was_wanted;
  }
  return false;
}

static struct move borrow(struct connection *connection) {
  struct stream *stream = connection->stream;
  const struct endpoint *server = stream->is_accepted ? &stream->local : &stream->peer;
  const struct endpoint *client = stream->is_accepted ? &stream->peer : &stream->local;
  if (!segment_has_spare_for(stream->is_accepted, server) || identity_obstacle(connection)) {
    return unmoved(connection);
  }
  struct segment *spare = segment_borrow(stream->is_accepted, server, client, stream->stamp);
  if (!spare) {
    return unmoved(connection);
  }
  abandon(connection);
  hold(connection, spare);
  stream->pairing.has_borrowed = true;
  return stream->is_accepted ? say_yes(connection, JOINED) : (struct move){PROPOSED, REASON_NONE};
}

// A read maps many pages in one fault, where the writes of a first lap would fault on each.
static void ready_new_segment(struct connection *connection) {
  struct segment *segment = connection->segment;
  const struct stream *stream = connection->stream;
  for (size_t at = PAGE; at < segment_size(segment->ring_bytes); at += PAGE) {
    (void)((const volatile char *)segment->header)[at];
  }
  // A bulk connection's rings are too large to keep for one that may not need them.
  segment->is_reusable = segment->ring_bytes <= options.ring_bytes;
  segment->is_servers = stream->is_accepted;
  segment->server = stream->is_accepted ? stream->local : stream->peer;
}

static struct move agree(struct connection *connection) {
  struct segment *segment = connection->segment;
  if (segment->role == JOINER) {
    return (struct move){PAIRED, REASON_NONE};
  }
  if (!segment->is_borrowed) {
    uint64_t agreed = segment->header->agreed_ring;
    size_t ring_bytes = agreed & WORD_VALUE;
    if (!is_intact(agreed) || !is_ring_size(ring_bytes) ||
        segment_size(ring_bytes) > segment->mapped_bytes) {
      return refusal(connection, ON_TCP, REASON_DAMAGED);
    }
    if (!budget_can_charge(2 * ring_bytes)) {
      return no_room(connection);
    }
    segment->ring_bytes = ring_bytes;
    segment_charge(segment, segment_size(ring_bytes));
  }
  return say_yes(connection, PAIRED);
}

static struct move follow_answer(struct connection *connection, uint64_t answer) {
  if (answer != ANSWER_YES) {
    return answer == ANSWER_NO_ROOM    ? no_room(connection)
           : answer == ANSWER_STRANGER ? refusal(connection, ON_TCP, REASON_AMBIGUOUS_ADDRESS)
                                       : refusal(connection, QUIET, REASON_CLOSED);
  }
  struct move move = agree(connection);
  if (move.state == PAIRED && !connection->segment->is_borrowed) {
    connection->segment->offered_inode = 0;
    ready_new_segment(connection);
  }
  return move;
}

static struct move unlocking(struct move move) {
  pthread_mutex_unlock(&store_lock);
  return move;
}

struct move handshake_meet(struct connection *connection) {
  pthread_mutex_lock(&store_lock);
  return unlocking(look(connection, true));
}

struct move handshake_look(struct connection *connection) {
  pthread_mutex_lock(&store_lock);
  return unlocking(look(connection, false));
}

struct move handshake_borrow(struct connection *connection) {
  pthread_mutex_lock(&store_lock);
  return unlocking(borrow(connection));
}

struct move handshake_take_answer(struct connection *connection) {
  uint64_t answer = connection->segment->header->answers[!connection->segment->role];
  if (answer == ANSWER_NONE) {
    return unmoved(connection);
  }
  pthread_mutex_lock(&store_lock);
  return unlocking(follow_answer(connection, answer));
}

bool handshake_is_hopeless(struct connection *connection) {
  const struct stream *stream = connection->stream;
  pthread_mutex_lock(&store_lock);
  bool is_hopeless =
      !stream->is_accepted && status_is_shown() && place_is_deserted() && !report_is_server;
  pthread_mutex_unlock(&store_lock);
  return is_hopeless;
}

bool handshake_abandon(struct connection *connection) {
  if (!connection->segment) {
    return false;
  }
  pthread_mutex_lock(&store_lock);
  bool was_wanted = abandon(connection);
  pthread_mutex_unlock(&store_lock);
  return was_wanted;
}
