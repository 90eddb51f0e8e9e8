// Writes one connection: into the ring while its gate admits bytes, otherwise over TCP.
#pragma once

#include "stream/call.h"

void outbound_attach(struct connection *connection);

ssize_t outbound_write(struct call *call);

// The kernel sends a file with no copy at all, so it goes over TCP, counted.
ssize_t outbound_send_file(struct call *call, int file, off_t *offset, size_t length);

// Moves the ring's unread bytes to TCP, if that keeps their order. It needs the rings.
void outbound_resend(struct connection *connection);

// Does that a last time, as the bytes that follow will not be counted.
void outbound_retire(struct connection *connection);
