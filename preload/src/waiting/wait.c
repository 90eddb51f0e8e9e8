#include "waiting/wait.h"

#include "base/real.h"
#include "waiting/spin.h"

// The longest sleep on a ring that holds bytes. If they lie behind some on TCP, another thread may
// read those, and then the kernel has nothing left to wake this one with.
#define NAP_NANOS MILLISECOND

// The latest time that the kernel had nothing for one of this thread's waits on rings.
static PER_THREAD struct {
  uint64_t fingerprint;
  unsigned real_calls_made;
  int64_t time;
} quiet;

bool wait_looks_at(struct wait *wait, struct connection *connection) {
  enum input input = gate_input(connection);
  wait->is_kernel_due |= input == INPUT_TCP_DUE || input == INPUT_BEFORE_RING;
  return input == INPUT_IN_RING;
}

static void release(const struct wait *wait) {
  if (wait->lock) {
    pthread_mutex_unlock(wait->lock);
  }
}

static void hold(const struct wait *wait) {
  if (wait->lock) {
    pthread_mutex_lock(wait->lock);
  }
}

static int collect(struct wait *wait, bool asks_kernel) {
  int count = asks_kernel ? wait->kind->ask_kernel(wait, 0, NULL) : 0;
  wait->is_kernel_due = false;
  return count < 0 ? count : wait->kind->add_rings(wait, count);
}

// A busy loop need not ask the kernel each time round. It does if its set has changed, or if this
// thread has made any other call, whose outcome it may expect to see.
static int collect_first(struct wait *wait) {
  uint64_t fingerprint = wait->kind->fingerprint(wait);
  if (fingerprint && fingerprint == quiet.fingerprint && real_calls_made == quiet.real_calls_made &&
      spin_start() - quiet.time < KERNEL_CHECK_NANOS) {
    return collect(wait, false);
  }
  int count = wait->kind->ask_kernel(wait, 0, NULL);
  quiet.fingerprint = count == 0 ? fingerprint : 0;
  quiet.real_calls_made = real_calls_made;
  quiet.time = spin_start();
  return count < 0 ? count : wait->kind->add_rings(wait, count);
}

// The signals that the call's mask lets in.
static bool has_unmasked(const struct wait *wait, bool of_pending) {
  sigset_t pending;
  if (!wait->mask || (of_pending && sigpending(&pending) != 0)) {
    return !of_pending && guard.put_off;
  }
  for (int number = 1; number < NSIG; number++) {
    if (of_pending ? sigismember(&pending, number) == 1 : guard.put_off >> (number - 1) & 1) {
      if (!sigismember(wait->mask, number)) {
        return true;
      }
    }
  }
  return false;
}

static int spin(struct wait *wait) {
  int count = collect_first(wait);
  for (bool in_time = true; count == 0 && in_time;) {
    release(wait);
    in_time = spin_pause();
    hold(wait);
    bool is_check_due = spin_is_kernel_due();
    in_time &= !(is_check_due && has_unmasked(wait, true));
    count = collect(wait, is_check_due || wait->is_kernel_due);
  }
  spin_end(wait->has_found_ring_bytes);
  return count;
}

static int sleep_in_kernel(struct wait *wait, int64_t nanos) {
  release(wait);
  bool is_interrupted = has_unmasked(wait, false);
  guard_leave();
  int count = is_interrupted ? -EINTR : wait->kind->ask_kernel(wait, nanos, wait->mask);
  guard_enter();
  hold(wait);
  return count;
}

static int sleep_until_events(struct wait *wait, int64_t timeout, int64_t start) {
  const struct wait_kind *kind = wait->kind;
  int count = 0;
  for (bool is_first = true, is_over = false; count == 0 && !is_over; is_first = false) {
    int64_t left = start ? timeout - (clock_now() - start) : timeout;
    left = MAX(left, 0);
    enum input input = kind->begin_sleep(wait);
    bool sleeps = input != INPUT_IN_RING || !is_first;
    int64_t nanos = input >= INPUT_BEFORE_RING ? MIN(left, NAP_NANOS) : left;
    count = sleeps ? sleep_in_kernel(wait, nanos) : kind->ask_kernel(wait, 0, NULL);
    is_over = count == 0 && sleeps && nanos == left;
    kind->end_sleep(wait);
    count = count < 0 ? count : kind->add_rings(wait, count);
  }
  return count;
}

int wait_for_events(struct wait *wait, int64_t timeout) {
  const struct wait_kind *kind = wait->kind;
  int64_t start = timeout > 0 && timeout < FOREVER ? clock_now() : 0;
  bool is_on_rings = kind->has_rings(wait) && spin_begin(timeout, 0) && kind->invite(wait);
  int count = 0;
  if (timeout == 0) {
    count = is_on_rings ? collect_first(wait) : collect(wait, true);
    count = count == 0 && wait->is_kernel_due ? collect(wait, true) : count;
  } else if (is_on_rings) {
    count = spin(wait);
  }
  // Only the real call can let in the signals of a mask.
  return count == 0 && (timeout > 0 || wait->mask) ? sleep_until_events(wait, timeout, start)
                                                   : count;
}
