// The shared files, as docs/protocol.md gives them. The peer can store anything there at any
// moment, so a value is loaded once, and is checked or masked before it is used.
#pragma once

#include "base/basics.h"

#include <assert.h>

typedef _Atomic uint64_t word;

enum { PAGE = 4096, SAMPLE_BYTES = 64, MAX_PUBLISHED = 64 << 10 };

#define SEGMENT_MAGIC UINT64_C(0x474e4952544e4853)
#define STATUS_MAGIC UINT64_C(0x54415453544e4853)
enum { SEGMENT_VERSION = 2, STATUS_VERSION = 2, STATUS_OF_LIBRARY = 2 };

enum gate_state { GATE_SHUT, GATE_INVITED, GATE_OPEN, GATE_SEALED, GATE_RETIRED };
enum lease_state { LEASE_IN_USE, LEASE_ONE_LEFT, LEASE_FREE, LEASE_PROPOSED, LEASE_DROPPED };
enum sample_state { SAMPLE_NONE, SAMPLE_WANTED, SAMPLE_REFUTED, SAMPLE_DISPUTED };
enum answer { ANSWER_NONE, ANSWER_YES, ANSWER_NO_ROOM, ANSWER_GONE, ANSWER_STRANGER };
enum role { JOINER, OFFERER };
enum { HEAD_WITHDRAWN = 1 };

struct control { // NOLINT(clang-analyzer-optin.performance.Padding)
  word gate;
  word tcp_count;
  word mark;
  word sample;
  _Alignas(64) unsigned char sample_bytes[SAMPLE_BYTES];
  _Alignas(128) word head;
  word recalled;
  word ended;
};

struct header {
  uint64_t magic;
  uint64_t version;
  uint64_t offerer_id;
  uint64_t boot;
  uint64_t offered_ring;
  word claim;
  word agreed_ring;
  word answers[2];
  word pids[2];
  int64_t signed_stamp;
  word lease;
  word given_back;
  word proposal[3];
  // From offerer to joiner, and back.
  _Alignas(256) struct control controls[2];
};

// The positions in the adapter's TcpReason, plus one.
enum reason {
  REASON_NONE,
  REASON_NOT_BUSY,
  REASON_NO_ANSWER,
  REASON_REMOTE_PEER,
  REASON_NO_ROOM,
  REASON_OTHER_VERSION,
  REASON_PAIR_NEVER = 7,
  REASON_NO_SHM_DIR,
  REASON_CLOSED = 10,
  REASON_AMBIGUOUS_ADDRESS,
  REASON_IDLE = 15,
  REASON_DESCRIPTOR_TAKEN,
  REASON_DAMAGED,
  REASON_NOT_PAYING,
};

enum hindrance { LONG_WAITS, SLOW_READER, BUSY_CORES, SENDS_FILES };

struct status_slot {
  word number;
  word reason;
  word sent_ring;
  word sent_tcp;
  uint64_t endpoints_length;
  char endpoints[152];
  _Alignas(64) word received_ring;
  word received_tcp;
  word hindrance;
};

struct status {
  word magic;
  uint64_t version;
  uint64_t pid;
  uint64_t kind;
  word saved_nanos;
  word spun_nanos;
  uint64_t network_length;
  char network[56];
  uint64_t name_length;
  char name[392];
  struct status_slot slots[];
};

static_assert(offsetof(struct header, proposal) == 112, "segment");
static_assert(offsetof(struct header, controls[1].ended) == 512 + 144, "segment");
static_assert(offsetof(struct status, slots[1].received_ring) == 512 + 256 + 192, "status");

#define GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)
#define WORD_VALUE (UINT64_MAX >> 16)

static inline uint64_t checked(uint64_t value) {
  value &= WORD_VALUE;
  return ((value + 1) * GOLDEN_RATIO & ~WORD_VALUE) | value;
}

static inline bool is_intact(uint64_t stored) {
  return checked(stored) == stored;
}

// How far a checked word's value lies beyond `position`, given that both wrap.
static inline int64_t beyond(uint64_t stored, uint64_t position) {
  return (int64_t)((stored - position) << 16) >> 16;
}

// The gate, the head and the lease each hold a state in three bits, below a number.
static inline uint64_t packed(uint64_t number, unsigned state) {
  return checked(number << 3 | state);
}

static inline unsigned state_of(uint64_t stored) {
  return stored & 7;
}

static inline uint64_t number_of(uint64_t stored) {
  return (stored & WORD_VALUE) >> 3;
}

static inline uint64_t sample_word(uint64_t place, size_t length) {
  return checked(place << 8 | length);
}

static inline bool replace(word *shared, uint64_t expected, uint64_t wanted) {
  return atomic_compare_exchange_strong(shared, &expected, wanted);
}

static inline void publish(word *shared, uint64_t value) {
  atomic_store_explicit(shared, value, memory_order_release);
}
