// What `shunt stat` and the log are told of a connection, under its lock.
#pragma once

#include "base/options.h"
#include "stream/connection.h"

#define STRANDED_CAUSE                                                                             \
  "its descriptor was handed on while shared memory held bytes that the peer could not send "      \
  "again; exclude its port with SHUNT_SKIP_PORTS"
#define DISPUTE_CAUSE                                                                              \
  "the two ends' counts of TCP bytes disagree, as they do when a program makes its own system "    \
  "calls; exclude its port with SHUNT_SKIP_PORTS"
#define DAMAGE_CAUSE "the connection's shared memory is damaged"

// Otherwise a connection that can never pair is not counted, and so costs nothing.
static inline bool report_wants_all(void) {
  return options.log >= LOG_INFO;
}

// Makes the process appear. It needs the store's lock, and returns whether the folder is usable.
bool report_presence(void);

// Makes it appear as it listens, or accepts a client that may pair.
void report_serving(void);
extern atomic_bool report_is_server;

// Takes the process's file away.
void report_exit(bool for_good);

// Does nothing until the process has appeared.
void report_list(struct connection *connection);
void report_unlist(struct connection *connection);
void report_reason(struct connection *connection);

void report_failure(struct connection *connection, const char *cause);
void report_end(struct connection *connection);

static inline void report_counts(struct connection *connection) {
  struct status_slot *slot = connection->slot;
  if (slot) {
    publish(&slot->sent_ring, connection->stream->sent.ring_bytes);
    publish(&slot->sent_tcp, connection->stream->sent.tcp_bytes);
    publish(&slot->received_ring, connection->stream->received.ring_bytes);
    publish(&slot->received_tcp, connection->stream->received.tcp_bytes);
  }
}

static inline void report_hindrance(struct connection *connection, enum hindrance hindrance) {
  if (connection->slot) {
    publish(&connection->slot->hindrance, hindrance);
  }
}
