// One TCP socket, from its creation to the close of its last descriptor. Every use of it and of its
// rings is under its lock, which nobody holds while sleeping for the peer. Locks are taken in this
// order: the table's, a poller's, a connection's, the store's.
#pragma once

#include "shared/segment.h"
#include "stream/table.h"

enum pairing_state { QUIET, PROPOSED, OFFERED, JOINED, LOOKING, NO_ROOM, PAIRED, LEAVING, ON_TCP };

struct pairing {
  enum pairing_state state;
  enum reason reason;
  // Reads and writes that may go by before its next step.
  int calls_to_spare;
  int attempts;
  int64_t steps;
  int64_t deadline;
  uint64_t calls_at_proposal;
  // 0 while it has no segment.
  uint64_t segment_number;
  uint64_t segments_had;
  bool has_paired;
  bool has_borrowed;
  // The keeper's view, from tick to tick.
  uint64_t calls_at_tick;
  uint64_t taken_at_tick;
  int idle_ticks;
  int neglected_ticks;
};

struct busy_meter {
  bool is_busy;
  bool is_bulk;
  int64_t window_start;
  uint64_t calls_before;
  uint64_t bytes_before;
  uint64_t bytes_until_busy;
};

struct direction {
  uint64_t tcp_bytes;
  uint64_t ring_bytes;
  // The ring's head for a reader, and its tail for a writer.
  uint64_t position;
  // Calls whose bytes are not counted yet. One that is cancelled, or left by longjmp(), stays in
  // this number, which keeps the direction on TCP.
  int in_kernel;
  // It may use no ring any more.
  bool is_retired;
};

// What is true of the socket itself. After a fork() the two processes share it.
struct stream {
  pthread_mutex_t family_lock;
  // Never fewer than the processes that have the socket.
  int holders;
  bool is_accepted;
  bool is_described;
  bool is_nonblocking;
  // The stream's order can no longer be known.
  bool has_failed;
  bool has_ended_output;
  // An error that the kernel has given too early, and that the next call reports.
  int deferred_error;
  struct endpoint local;
  struct endpoint peer;
  int stamp;
  uint64_t cookie;
  // Those that have moved something.
  uint64_t calls;
  struct busy_meter meter;
  struct pairing pairing;

  struct direction received;
  bool is_proven;
  bool read_tcp_last;
  int empty_reads;
  size_t sample_matched;
  uint64_t tcp_writes_at_unproven_read;

  struct direction sent;
  // The gate as this end last left it open; else 0.
  uint64_t open_gate;
  uint64_t room_end;
  uint64_t last_mark;
  uint64_t backlog_bytes;
  uint64_t ring_writes_since_wait;
  int64_t next_contact;
  uint64_t tcp_writes;
  int tcp_run;

  bool is_nagle_suspended;
  int wanted_no_delay;
};

enum { MAX_ALIASES = 4 };

struct connection {
  struct pooled pooled;
  // It rises when the object is put back.
  uint64_t generation;
  struct stream *stream;
  // The mapping that holds the stream, once that is shared.
  struct family *family;
  // The library's own calls use the first.
  int fds[MAX_ALIASES];
  int fd_count;
  // This process no longer counts among the holders.
  bool has_departed;
  // The descriptors, by position, that are being kept from a new program.
  unsigned withheld;
  struct segment *segment;
  // Whether `in` and `out` are valid. It may be read without the lock.
  atomic_bool has_rings;
  struct ring in;
  struct ring out;
  struct watch *watches;
  struct status_slot *slot;
  struct stream own;
};

extern struct pool connections;

void connection_lock(struct connection *connection);
void connection_unlock(struct connection *connection);

// Locks the descriptor's connection. NULL if it has none.
struct connection *connection_of(int fd);

// Locks a connection again. It fails, with no lock held, if that has ended meanwhile.
bool connection_relock(struct connection *connection, uint64_t generation);

// It needs the table's lock, and an entry that is empty. Returns it locked, or NULL.
struct connection *connection_open(int fd, bool is_nonblocking);

// It needs the table's lock too. Fails if there are too many.
bool connection_add_alias(struct connection *connection, int fd);

// The descriptor is about to be closed, or has vanished. Returns whether it was the last.
bool connection_remove_alias(struct connection *connection, int fd);

// This process has done with the socket. If it is the last, the peer is told.
void connection_depart(struct connection *connection);

// Forgets the connection and all its descriptors, and unlocks it.
void connection_end(struct connection *connection);

// Forgets one descriptor, and the connection if that was its last. It unlocks it.
void connection_forget(struct connection *connection, int fd);

// Resets the connection, and makes every later call fail. Returns their result.
int connection_fail(struct connection *connection, const char *cause);
void connection_reset(struct connection *connection);

// Code that the library cannot see may use the socket from now on, so every byte must pass the
// kernel. It waits for the peer to send unread ones again, with the lock released. The connection
// may thus end, and is then not locked again.
enum exposure { EXPOSED, STRANDED, ENDED };
enum exposure connection_expose(struct connection *connection);

// The same from outside, where unread bytes that cannot be sent again fail the connection.
void expose_descriptor(int fd);

// Exposes every connection, and from then on only forwards.
void expose_process(void);
