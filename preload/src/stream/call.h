// A read or a write in progress, whichever of the C library's calls it came by.
#pragma once

#include "stream/connection.h"

#include <sys/socket.h>

struct call {
  int fd;
  int flags;
  struct msghdr *message;
  // It came with one buffer and no more, so recv() or send() can make it.
  bool is_simple;
  // The kernel has been given the message itself, and has filled in its other fields.
  bool is_filled_in;
  size_t length;
  size_t done;
  // Locked, except while the call sleeps or spins. NULL once another thread has closed it.
  struct connection *connection;
  uint64_t generation;
};

// Enters, and locks the connection. If that fails, the call is to be forwarded.
bool call_begin(struct call *call);

// Unlocks and leaves. Returns false if the descriptor has turned out to be no socket any more.
bool call_end(struct call *call, ssize_t *result);

// Locks the connection again, and returns whether the descriptor still stands for it.
bool call_relock(struct call *call);

static inline bool call_blocks(const struct call *call) {
  return !call->connection->stream->is_nonblocking && !(call->flags & MSG_DONTWAIT);
}

// Describes a part of the buffers, and returns the number of pieces.
size_t call_slice(const struct call *call, size_t offset, size_t length, struct iovec *pieces);

// Copies between a part of the buffers and a ring. It fails where the kernel would say EFAULT.
bool call_copy(const struct call *call, size_t offset, size_t length, const struct ring *ring,
               uint64_t position, bool into_ring);

// Lets the kernel move the next bytes. It leaves `done` alone.
ssize_t call_recv(struct call *call, size_t length, int flags);
ssize_t call_send(struct call *call, size_t length, int flags);

// The error that an earlier call has put off, once; else 0.
int take_deferred_error(struct stream *stream);

// The bytes that wait in the kernel.
size_t kernel_holds(const struct connection *connection);

// Whether poll() would report these events, an error or a hang-up.
bool kernel_has(const struct connection *connection, short events);
