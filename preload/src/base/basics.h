// What every part uses. Inside the library, a call that fails returns a negated errno.
#pragma once

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h>
#include <time.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// The default model may allocate at a thread's first use, which a signal handler must not.
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

// Locks are held only briefly, so a thread tries for a while before it sleeps on one.
#define BRIEF_LOCK PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP

// Paths are kept short, since a wrapper may run on the small stack of a coroutine.
enum { MAX_OPTION_PATH = 255, PATH_ROOM = 512 };

#define MICROSECOND INT64_C(1000)
#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)
#define FOREVER INT64_MAX

// The clock that the adapter uses too.
static inline int64_t clock_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * SECOND + now.tv_nsec;
}

static inline struct timespec timespec_of(int64_t nanos) {
  return (struct timespec){nanos / SECOND, nanos % SECOND};
}

static inline long or_errno(long result) {
  return result < 0 ? -errno : result;
}
