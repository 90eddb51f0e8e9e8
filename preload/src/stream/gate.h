// The reading side of a gate. It keeps the gate's one promise: no bytes enter the ring while a
// waiter is in the kernel. All of it is under the connection's lock, and most needs its rings.
#pragma once

#include "stream/connection.h"

// Where the next byte is.
enum input {
  // None has come, and the gate admits some, or did until the writer turned to TCP.
  INPUT_NOT_YET,
  // Whatever comes will come over TCP.
  INPUT_KERNEL_ONLY,
  // It has been sent over TCP.
  INPUT_TCP_DUE,
  // The same, and the ring holds later ones.
  INPUT_BEFORE_RING,
  // Or the memory is damaged, and a read will say so.
  INPUT_IN_RING,
};

void gate_attach(struct connection *connection);

// It needs no rings.
enum input gate_input(struct connection *connection);

// Lets the writer use the ring, unless somebody sleeps. Returns whether the gate admits bytes.
bool gate_invite(struct connection *connection);

// Comes before a sleep. Until the next invitation the ring gets no more. It needs no rings.
enum input gate_close(struct connection *connection);

// Whether the ring is retired and empty.
bool gate_is_drained(const struct connection *connection);

// Retires the ring, and asks the writer to send what it holds again over TCP.
void gate_recall(struct connection *connection);

// It cannot once anything has followed those bytes.
bool gate_can_recall(const struct connection *connection);

// Comes before a shutdown() or the last close. It needs no rings.
void gate_shut_down(struct connection *connection, int how);

// TCP_NODELAY is held on while a ring is in use, as a reply on the ring carries no ACK.
void nagle_suspend(struct connection *connection);
void nagle_resume(struct connection *connection);
