#include "waiting/spin.h"

#include "base/guard.h"
#include "base/options.h"
#include "shared/place.h"
#include "waiting/compilers.h"

#include <sched.h>

enum { SENDS_PER_SLEEP = 2, ESTIMATE_RISE = 64, ESTIMATE_FALL = 16, FIRST_SLEEP = 10000 };
enum { SLEEPS_PER_CREDIT = 32, SPINS_OF_CREDIT = 8, PAID_SPINS_PER_BOOKING = 32 };
enum { HOT_NANOS = 8000, MAX_UNYIELDING = 250000, PAUSES_PER_STEP = 8 };
enum { IDLE_YIELD = 1500, SWITCH_NANOS = 2000, STALL = 1000000, AT_WORK = 250000 };
enum { MAX_BALANCE = 256000000, GRANT = 64000000, STAKE = 16000000, STARVED = 10000000 };
#define MIN_REST (INT64_C(1) << 27)
#define MAX_REST (INT64_C(1) << 31)
#define BUSY_COMPILERS_SHARE 0.42

static PER_THREAD struct {
  int64_t credit;
  bool is_peer_asleep;
  // A spin that begins later yields from the start, as does one whose peer seems to share its core.
  int64_t hot_until;
  // Since the last booking.
  int paid_spins;
  int64_t unbooked_burn;
  // The spin in progress.
  int64_t start;
  int64_t limit;
  int64_t elapsed;
  int64_t burnt;
  int64_t last_kernel_check;
  int pauses_left;
  bool is_yielding;
} own;

_Atomic int64_t spin_saved_nanos;
_Atomic int64_t spin_spun_nanos;

// Threads race on these, which at worst drops a sample.
static _Atomic int64_t sleep_nanos = FIRST_SLEEP;
static _Atomic int64_t balance = GRANT;
static _Atomic int64_t rest_end;
static _Atomic int64_t at_work_until;

void spin_note_send(int64_t nanos) {
  int64_t estimate = sleep_nanos;
  bool is_dearer = SENDS_PER_SLEEP * nanos > estimate;
  estimate += is_dearer ? 1 + estimate / ESTIMATE_RISE : -estimate / ESTIMATE_FALL;
  atomic_store_explicit(&sleep_nanos, estimate, memory_order_relaxed);
}

void spin_note_peer(bool is_asleep) {
  own.is_peer_asleep = is_asleep;
}

bool spin_is_resting(void) {
  return own.start < rest_end;
}

static void book(int64_t earned, int64_t charged) {
  own.credit = MIN(own.credit + earned, SPINS_OF_CREDIT * options.spin_nanos) - charged;
  if (earned > 0) {
    int64_t lacking = MAX_BALANCE - balance;
    spin_saved_nanos += earned;
    balance += MIN(earned, lacking);
  }
}

void spin_credit(uint64_t writes) {
  book((int64_t)writes * sleep_nanos / SENDS_PER_SLEEP, 0);
}

static void settle(int64_t unpaid) {
  book(own.paid_spins * sleep_nanos, options.backoff ? unpaid : 0);
  if (own.unbooked_burn > 0) {
    spin_spun_nanos += own.unbooked_burn;
  }
  own.paid_spins = 0;
  own.unbooked_burn = 0;
}

bool spin_begin(int64_t most, int64_t extra) {
  int64_t now = clock_now();
  own.start = now;
  own.elapsed = own.burnt = own.last_kernel_check = 0;
  own.limit = MIN(most, options.spin_nanos + extra);
  own.is_yielding = now >= own.hot_until;
  own.pauses_left = own.is_yielding ? 0 : PAUSES_PER_STEP;
  if (now > at_work_until) {
    at_work_until = now + AT_WORK;
  }
  if (own.credit <= 0) {
    settle(0);
    int64_t debt = (own.is_peer_asleep ? 0 : -SPINS_OF_CREDIT * options.spin_nanos) - own.credit;
    if (debt > 0) {
      int64_t allowance = 1 + sleep_nanos / SLEEPS_PER_CREDIT;
      own.credit += MIN(debt, allowance);
      return false;
    }
  }
  return now >= rest_end && options.spin_nanos > 0;
}

// A rest that soon follows another is twice as long, and ends when other processes' do.
static void rest(int64_t now) {
  static int64_t length = MIN_REST / 2;
  length = now - rest_end <= MAX_REST ? MIN(2 * length, MAX_REST) : MIN_REST;
  rest_end = (now + length * 3 / 2) & -length;
  balance = STAKE;
}

// This thread was kept off the processor between these times.
static void note_stall(int64_t start, int64_t end) {
  static int64_t stall_end;
  pthread_mutex_lock(&store_lock);
  // Time counts once, and not if other waiters got on with their work in it.
  int64_t since = end - start < STARVED ? MAX(stall_end, at_work_until) : stall_end;
  int64_t lost = end - MAX(start, since);
  if (lost > 0 && end >= rest_end) {
    stall_end = end;
    balance -= lost;
    if (balance < 0 && compilers_share(end) >= BUSY_COMPILERS_SHARE) {
      balance = GRANT;
    } else if (balance < 0) {
      rest(end);
    }
  }
  pthread_mutex_unlock(&store_lock);
}

static void relax(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

bool spin_pause(void) {
  if (own.pauses_left > 0) {
    own.pauses_left--;
    relax();
    return true;
  }
  if (own.is_yielding) {
    sched_yield();
  }
  int64_t now = clock_now();
  int64_t step = now - own.start - own.elapsed;
  own.elapsed += step;
  // A longer step was another thread's time, or the host's.
  own.burnt += MIN(step, SWITCH_NANOS);
  if (own.is_yielding) {
    own.hot_until = now + (step > IDLE_YIELD ? 0 : MAX_UNYIELDING);
  } else {
    own.is_yielding = own.elapsed >= HOT_NANOS;
    own.pauses_left = own.is_yielding ? 0 : PAUSES_PER_STEP;
  }
  if (step > STALL && options.backoff) {
    note_stall(now - step, now);
  }
  return own.elapsed < own.limit && !guard.put_off;
}

bool spin_is_kernel_due(void) {
  bool is_due = own.elapsed - own.last_kernel_check >= KERNEL_CHECK_NANOS;
  own.last_kernel_check = is_due ? own.elapsed : own.last_kernel_check;
  return is_due;
}

void spin_end(bool has_saved_sleep) {
  bool is_paid = has_saved_sleep && !own.is_peer_asleep;
  own.unbooked_burn += own.burnt;
  if (!is_paid || ++own.paid_spins == PAID_SPINS_PER_BOOKING) {
    own.is_peer_asleep = false;
    settle(is_paid ? 0 : own.burnt);
  }
}

int64_t spin_start(void) {
  return own.start;
}

int64_t spin_elapsed(void) {
  return own.elapsed;
}
