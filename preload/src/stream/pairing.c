#include "stream/pairing.h"

#include "base/log.h"
#include "shared/place.h"
#include "stream/busy.h"
#include "stream/gate.h"
#include "stream/handshake.h"
#include "stream/identity.h"
#include "stream/keeper.h"
#include "stream/outbound.h"
#include "stream/report.h"
#include "waiting/compilers.h"

// The adapter's Pairing, SpareSearch and Usage give the reasons for these.
enum { MAX_ATTEMPTS = 4, CALLS_PER_OBSERVATION = 16, PROMPT_STEPS = 16, MAX_CALLS_PER_STEP = 256 };
enum { CALLS_TO_PROPOSE = 32, CALLS_TO_ANSWER = 16, CALLS_TO_ACCEPT = 64, FRUITFUL_CALLS = 32 };
enum { SECOND_LOOK = 4, LAST_LOOK = 64, STEPS_TO_HOPE = 128 };
enum { ACTIVE_CALLS = 4, NEGLECT_TICKS = 5, SMALL_BYTES = 8 << 10 };
#define OFFER_NANOS (10 * SECOND)
#define NO_ROOM_NANOS (5 * SECOND)

static void attach(struct connection *connection) {
  struct stream *stream = connection->stream;
  struct segment *segment = connection->segment;
  connection->in = segment_ring(segment, false);
  connection->out = segment_ring(segment, true);
  connection->has_rings = true;
  stream->pairing.has_paired = true;
  compilers_note_peer(segment->header->pids[!segment->role]);
  outbound_attach(connection);
  gate_attach(connection);
}

static void enter(struct connection *connection, enum pairing_state state, enum reason reason) {
  struct pairing *pairing = &connection->stream->pairing;
  pairing->reason = reason ? reason : pairing->reason;
  if (state != pairing->state) {
    pairing->state = state;
    pairing->steps = pairing->idle_ticks = pairing->neglected_ticks = pairing->calls_to_spare = 0;
    pairing->calls_at_proposal = connection->stream->calls;
    pairing->deadline = clock_now() + (state == OFFERED   ? OFFER_NANOS
                                       : state == NO_ROOM ? NO_ROOM_NANOS
                                                          : 0);
    if (state == PAIRED) {
      attach(connection);
    }
  }
  report_reason(connection);
}

static void follow(struct connection *connection, struct move move) {
  enter(connection, move.state, move.reason);
}

static void restart(struct connection *connection) {
  busy_restart(connection->stream);
  connection->stream->pairing.attempts = 0;
  enter(connection, QUIET, REASON_NONE);
}

void pairing_begin(struct connection *connection) {
  bool never = options.pair == PAIR_NEVER;
  connection->stream->pairing.state = never ? ON_TCP : QUIET;
  connection->stream->pairing.reason = never ? REASON_PAIR_NEVER : REASON_NOT_BUSY;
  busy_restart(connection->stream);
}

static void unmap(struct connection *connection) {
  connection->has_rings = false;
  if (connection->segment) {
    pthread_mutex_lock(&store_lock);
    segment_drop(connection->segment);
    pthread_mutex_unlock(&store_lock);
    connection->segment = NULL;
  }
}

static void detach(struct connection *connection) {
  unmap(connection);
  connection->stream->pairing.segment_number = 0;
  nagle_resume(connection);
}

static void give_back(struct connection *connection) {
  connection->segment->header->given_back = 1;
  ring_retire(&connection->out);
  ring_retire(&connection->in);
}

static void finish_leaving(struct connection *connection) {
  if (connection->out.control->recalled) {
    outbound_resend(connection);
  }
  if (gate_is_drained(connection) && ring_unread(&connection->out) == 0) {
    detach(connection);
    if (connection->stream->pairing.reason == REASON_IDLE) {
      restart(connection);
    } else {
      enter(connection, ON_TCP, REASON_NONE);
    }
  }
}

void pairing_leave(struct connection *connection, enum reason reason) {
  if (connection->has_rings) {
    give_back(connection);
    enter(connection, LEAVING, reason);
    finish_leaving(connection);
  } else if (connection->stream->pairing.state != ON_TCP) {
    handshake_abandon(connection);
    enter(connection, ON_TCP, reason);
  }
}

void pairing_stop(struct connection *connection, enum reason reason) {
  if (connection->has_rings) {
    give_back(connection);
  } else {
    handshake_abandon(connection);
  }
  detach(connection);
  enter(connection, ON_TCP, reason);
}

static void follow_peer(struct connection *connection) {
  uint64_t refuted = sample_word(SAMPLE_REFUTED, 0);
  if (connection->stream->pairing.state == LEAVING) {
    finish_leaving(connection);
  } else if (connection->out.control->sample == refuted ||
             connection->in.control->sample == refuted) {
    pairing_leave(connection, REASON_AMBIGUOUS_ADDRESS);
  } else if (connection->segment->header->given_back) {
    pairing_leave(connection, REASON_IDLE);
  }
}

static bool seeks_spare(const struct stream *stream) {
  return segment_count > 0 && !stream->pairing.has_borrowed &&
         stream->calls < (stream->is_accepted ? CALLS_TO_ACCEPT : CALLS_TO_PROPOSE);
}

static void step_while_quiet(struct connection *connection) {
  struct pairing *pairing = &connection->stream->pairing;
  if (seeks_spare(connection->stream)) {
    follow(connection, handshake_borrow(connection));
  }
  if (pairing->state != QUIET || !busy_observe(connection->stream)) {
    return;
  }
  enum reason obstacle = identity_obstacle(connection);
  if (obstacle) {
    enter(connection, ON_TCP, obstacle);
    return;
  }
  pairing->reason =
      pairing->reason == REASON_AMBIGUOUS_ADDRESS ? pairing->reason : REASON_NO_ANSWER;
  while (pairing->state == QUIET) {
    follow(connection, ++pairing->attempts > MAX_ATTEMPTS ? (struct move){ON_TCP, REASON_NONE}
                                                          : handshake_meet(connection));
  }
}

static void await_answer(struct connection *connection) {
  struct stream *stream = connection->stream;
  struct pairing *pairing = &stream->pairing;
  follow(connection, handshake_take_answer(connection));
  if (pairing->state == OFFERED && stream->is_accepted && seeks_spare(stream)) {
    follow(connection, handshake_borrow(connection));
  }
  if (pairing->state == OFFERED && pairing->steps == STEPS_TO_HOPE && options.pair != PAIR_ALWAYS &&
      handshake_is_hopeless(connection)) {
    pairing_leave(connection, REASON_NO_ANSWER);
  } else if (pairing->state == OFFERED && clock_now() >= pairing->deadline) {
    handshake_abandon(connection);
    enter(connection, LOOKING, REASON_NONE);
  } else if (pairing->state == PROPOSED &&
             stream->calls - pairing->calls_at_proposal >= CALLS_TO_ANSWER) {
    handshake_abandon(connection);
    enter(connection, QUIET, REASON_NONE);
  }
}

static void step_unpaired(struct connection *connection) {
  struct pairing *pairing = &connection->stream->pairing;
  pairing->steps++;
  if (pairing->state == QUIET) {
    step_while_quiet(connection);
  } else if (connection->segment) {
    await_answer(connection);
  } else if (pairing->state == LOOKING && clock_now() >= pairing->deadline) {
    pairing->deadline = clock_now() + SECOND;
    follow(connection, handshake_look(connection));
  } else if (pairing->state == NO_ROOM && clock_now() >= pairing->deadline) {
    restart(connection);
  } else if (pairing->state == NO_ROOM &&
             (pairing->steps == SECOND_LOOK || pairing->steps == LAST_LOOK)) {
    follow(connection, handshake_look(connection));
  }
}

static int calls_to_spare(const struct stream *stream) {
  bool is_prompt = options.pair == PAIR_ALWAYS || seeks_spare(stream);
  switch (stream->pairing.state) {
  case QUIET:
    return is_prompt ? 0 : CALLS_PER_OBSERVATION;
  case PAIRED:
    return CALLS_PER_OBSERVATION;
  case LEAVING:
    return 0;
  case LOOKING:
  case ON_TCP:
    return MAX_CALLS_PER_STEP;
  default:
    // A peer that can answer does so within a few steps.
    return is_prompt ? 0 : (int)MIN(stream->pairing.steps / PROMPT_STEPS, MAX_CALLS_PER_STEP);
  }
}

void pairing_step(struct connection *connection) {
  struct stream *stream = connection->stream;
  if (!identity_describe(connection)) {
    stream->pairing.calls_to_spare = 0;
    return;
  }
  if (connection->has_rings) {
    follow_peer(connection);
  } else if (stream->holders == 1 && !connection->has_departed && !guard.handlers_running) {
    // Another holder could not map a new segment, and a signal handler's stack may be tiny.
    step_unpaired(connection);
  }
  report_list(connection);
  stream->pairing.calls_to_spare = calls_to_spare(stream);
}

// Whether a message lies unread in the ring. Unseen code may be waiting for it in the kernel.
static bool is_neglected(struct connection *connection) {
  struct pairing *pairing = &connection->stream->pairing;
  uint64_t taken = connection->stream->received.ring_bytes;
  size_t unread = taken == pairing->taken_at_tick ? ring_unread(&connection->in) : 0;
  bool is_waiting = unread > 0 && unread <= SMALL_BYTES && gate_can_recall(connection);
  pairing->neglected_ticks = is_waiting ? pairing->neglected_ticks + 1 : 0;
  pairing->taken_at_tick = taken;
  return pairing->neglected_ticks >= MAX(NEGLECT_TICKS, options.contact_nanos / KEEPER_TICK);
}

void pairing_tick(struct connection *connection, int idle_ticks) {
  struct stream *stream = connection->stream;
  struct pairing *pairing = &stream->pairing;
  bool is_active = stream->calls - pairing->calls_at_tick >= ACTIVE_CALLS;
  pairing->idle_ticks = is_active ? 0 : pairing->idle_ticks + 1;
  pairing->calls_at_tick = stream->calls;
  if (connection->has_rings && is_neglected(connection)) {
    gate_recall(connection);
  }
  if (connection->has_rings) {
    follow_peer(connection);
  }
  if (pairing->idle_ticks >= idle_ticks && pairing->state == PAIRED) {
    pairing_leave(connection, REASON_IDLE);
  } else if (pairing->idle_ticks >= idle_ticks && connection->segment && !connection->has_rings) {
    handshake_abandon(connection);
    restart(connection);
  }
}

void pairing_share(struct connection *connection) {
  if (connection->has_rings) {
    connection->segment->is_reusable = false;
    // Neither process knows when the other sleeps, so nobody invites while they share it.
    ring_seal(&connection->in);
  } else if (connection->segment) {
    handshake_abandon(connection);
    restart(connection);
  }
}

void pairing_follow_family(struct connection *connection) {
  if (connection->segment &&
      connection->segment->number != connection->stream->pairing.segment_number) {
    unmap(connection);
  }
}

void pairing_close(struct connection *connection) {
  busy_note_close(connection->stream);
  if (!connection->has_rings) {
    bool was_wanted = handshake_abandon(connection);
    enter(connection, ON_TCP, was_wanted ? REASON_CLOSED : REASON_NONE);
    return;
  }
  gate_shut_down(connection, SHUT_RDWR);
  if (!gate_is_drained(connection) && identity_is_current(connection)) {
    // Unread bytes reset the peer, as they do in the kernel.
    struct linger at_once = {.l_onoff = 1};
    setsockopt(connection->fds[0], SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
  }
}

void pairing_release(struct connection *connection) {
  if (connection->has_rings) {
    pthread_mutex_lock(&store_lock);
    segment_shelve(connection->segment, true, connection->stream->calls >= FRUITFUL_CALLS);
    pthread_mutex_unlock(&store_lock);
    connection->segment = NULL;
  }
  unmap(connection);
}
