#include "stream/keeper.h"

#include "base/options.h"
#include "shared/budget.h"
#include "shared/place.h"
#include "shared/status.h"
#include "stream/identity.h"
#include "stream/pairing.h"
#include "waiting/spin.h"

enum { IDLE_TICKS = 50, IDLE_TICKS_WHEN_SHORT = 2, AMPLE_TIMES = 7, TICKS_PER_LOOK = 10 };
#define SPARE_NANOS (2 * SECOND)

atomic_bool keeper_is_running;
atomic_bool keeper_is_wanted;

// Returns how long a connection may be idle. A look reads several of the kernel's files.
static int look_at_memory(int *ticks_until_look) {
  *ticks_until_look = budget_can_spare(AMPLE_TIMES * (size_t)budget_used) ? TICKS_PER_LOOK : 0;
  if (budget_is_overdrawn()) {
    segment_expire_spares(0);
    return 0;
  }
  return budget_can_spare(0) ? (int)MAX(IDLE_TICKS, options.contact_nanos / KEEPER_TICK)
                             : IDLE_TICKS_WHEN_SHORT;
}

static void visit(struct segment *segment, int idle_ticks) {
  struct connection *connection = segment->user;
  if (!connection) {
    return;
  }
  connection_lock(connection);
  if (connection->segment == segment && !identity_is_current(connection)) {
    connection_end(connection);
    return;
  }
  if (connection->segment == segment) {
    pairing_tick(connection, idle_ticks);
  }
  connection_unlock(connection);
}

static void *run(void *unused) {
  int idle_ticks = IDLE_TICKS;
  int ticks_until_look = 0;
  guard_enter();
  pthread_setname_np(pthread_self(), "shunt-memory");
  for (bool goes_on = true; goes_on;) {
    nanosleep(&(struct timespec){.tv_nsec = KEEPER_TICK}, NULL);
    POOL_EACH(segments, struct segment, segment) {
      visit(segment, idle_ticks);
    }
    pthread_mutex_lock(&store_lock);
    segment_expire_spares(options.active ? SPARE_NANOS : 0);
    goes_on = segment_count > 0;
    keeper_is_running = goes_on;
    if (goes_on && --ticks_until_look <= 0) {
      idle_ticks = look_at_memory(&ticks_until_look);
    }
    if (status) {
      publish(&status->saved_nanos, (uint64_t)spin_saved_nanos);
      publish(&status->spun_nanos, (uint64_t)spin_spun_nanos);
    }
    pthread_mutex_unlock(&store_lock);
  }
  guard_leave();
  return unused;
}

void keeper_start(void) {
  static _Atomic int64_t next_try;
  if (guard.handlers_running || !atomic_exchange(&keeper_is_wanted, false) ||
      clock_now() < next_try || atomic_exchange(&keeper_is_running, true)) {
    return;
  }
  // The program's signals are not for this thread.
  sigset_t blocked;
  sigset_t before;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGBUS);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  pthread_t thread;
  if (pthread_create(&thread, NULL, run, NULL) == 0) {
    pthread_detach(thread);
  } else {
    next_try = clock_now() + SECOND;
    keeper_is_running = false;
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}
