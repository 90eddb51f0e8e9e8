// The adapter's options, as far as the library has them. docs/native.md lists those.
#pragma once

#include "base/basics.h"

#include <limits.h>
#include <sys/types.h>

enum log_level { LOG_OFF, LOG_ERROR, LOG_WARN, LOG_INFO, LOG_DEBUG };
enum pair_mode { PAIR_BUSY, PAIR_ALWAYS, PAIR_NEVER };
enum { MIN_RING = 64, MAX_RING = 256 << 20 };

#define NO_GROUP ((gid_t)-1)

struct options {
  // False until they have been read, and if `enabled` or `processes` rules this process out.
  bool active;
  bool backoff;
  enum log_level log;
  enum pair_mode pair;
  int64_t spin_nanos;
  int64_t contact_nanos;
  int64_t memory_bytes;
  size_t ring_bytes;
  size_t bulk_ring_bytes;
  gid_t group;
  // These are copies, as a server may overwrite its environment. The first two may hold %p.
  const char *name;
  const char *log_file;
  const char *shm_dir;
  const char *ports;
  const char *skip_ports;
};

extern struct options options;

// Ends the process with status 2 at a bad value, as the agents do.
void options_read(void);

bool options_handle(int local_port, int peer_port);
