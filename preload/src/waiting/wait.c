#include "waiting/wait.h"

#include "waiting/spin.h"

// The longest sleep on a ring whose bytes lie behind some on TCP. Another thread may read those,
// and then the kernel has nothing left to wake this one with.
#define NAP_NANOS MILLISECOND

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

// The kernel is asked first, so no call reports less than it would over TCP.
static int spin(struct wait *wait) {
  int count = collect(wait, true);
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

int wait_for_events(struct wait *wait, int64_t timeout) {
  const struct wait_kind *kind = wait->kind;
  bool has_rings = kind->has_rings(wait);
  int64_t start = timeout > 0 && timeout < FOREVER ? clock_now() : 0;
  int count = 0;
  bool has_waited = has_rings && spin_begin(timeout, 0) && kind->invite(wait) && timeout > 0;
  if (has_waited) {
    count = spin(wait);
  } else if (timeout == 0) {
    count = collect(wait, true);
    count = count == 0 && wait->is_kernel_due ? collect(wait, true) : count;
  }
  for (bool is_over = timeout == 0 && !wait->mask; count == 0 && !is_over; has_waited = true) {
    int64_t left = start && has_waited ? timeout - (clock_now() - start) : timeout;
    left = MAX(left, 0);
    enum input input = kind->begin_sleep(wait);
    int64_t nanos = input == INPUT_BEFORE_RING ? MIN(left, NAP_NANOS) : left;
    count = input == INPUT_IN_RING ? kind->ask_kernel(wait, 0, NULL) : sleep_in_kernel(wait, nanos);
    is_over = count == 0 && (left == 0 || (input != INPUT_IN_RING && nanos == left));
    kind->end_sleep(wait);
    count = count < 0 ? count : kind->add_rings(wait, count);
  }
  return count;
}
