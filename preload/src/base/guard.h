// A thread is "inside" while it may hold one of the library's locks or touch shared memory. There
// its signal handlers and its cancellation are put off, and its own calls of a wrapper go straight
// to the C library. It leaves before any call that may sleep.
#pragma once

#include "base/basics.h"

#include <setjmp.h>
#include <signal.h>

struct guard {
  volatile bool inside;
  // A bit for each signal that has come meanwhile. It is blocked, and pending once more.
  volatile uint64_t put_off;
  volatile int last_signal;
  volatile int handlers_running;
  // Where a fault leads while the program's buffers are being copied.
  sigjmp_buf *volatile escape;
  bool holds_cancellation;
  int cancel_state;
  int callers_errno;
};

extern PER_THREAD struct guard guard;

void guard_enter(void);

// Restores errno, and lets the handlers run.
void guard_leave(void);

// Leaves, and turns a negated errno into the C library's form.
long guard_return(long result);

// Whether the kernel would go on with a read that the thread's latest signal has interrupted.
bool guard_restarts(void);

// From now on every handler is called through the library. It may be repeated.
void guard_take_over_handlers(void);

// From now on a bad access inside is first shown to `mend`, which returns whether it has mended it,
// and else takes the thread's escape.
void guard_catch_faults(bool (*mend)(void *address));

int guard_sigaction(int number, const struct sigaction *wanted, struct sigaction *before);

// Follows a call such as signal(), which has installed a handler unseen and returned `before`.
sighandler_t guard_after_signal(int number, sighandler_t before);
