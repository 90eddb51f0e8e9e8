#include "base/guard.h"

#include "base/real.h"

#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

typedef void (*handler)(int, siginfo_t *, void *);

PER_THREAD struct guard guard;

// What the program believes to be installed, where the kernel has `relay`.
static _Atomic(sighandler_t) handlers[NSIG];
static atomic_bool takes_info[NSIG];

static atomic_bool relaying;
static bool (*_Atomic mend_truncation)(void *address);

void guard_enter(void) {
  guard.inside = true;
  atomic_signal_fence(memory_order_seq_cst);
  guard.callers_errno = errno;
  guard.holds_cancellation = !__libc_single_threaded;
  if (guard.holds_cancellation) {
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &guard.cancel_state);
  }
}

void guard_leave(void) {
  if (guard.holds_cancellation) {
    pthread_setcancelstate(guard.cancel_state, NULL);
  }
  errno = guard.callers_errno;
  atomic_signal_fence(memory_order_seq_cst);
  guard.inside = false;
  uint64_t put_off = guard.put_off;
  if (put_off) {
    guard.put_off = 0;
    REAL(syscall)(SYS_rt_sigprocmask, SIG_UNBLOCK, &put_off, NULL, sizeof put_off);
  }
}

long guard_return(long result) {
  guard_leave();
  if (result < 0) {
    errno = (int)-result;
    return -1;
  }
  return result;
}

bool guard_restarts(void) {
  struct sigaction action;
  return REAL(sigaction)(guard.last_signal, NULL, &action) == 0 && (action.sa_flags & SA_RESTART);
}

static void relay(int number, siginfo_t *info, void *context);

static bool is_bad_access(int number) {
  return number == SIGBUS || number == SIGSEGV;
}

static void send_again(int number, siginfo_t *info) {
  REAL(syscall)(SYS_rt_tgsigqueueinfo, getpid(), gettid(), number, info);
}

// Sends the signal to this thread again, blocked until it leaves.
static void put_off(int number, siginfo_t *info, ucontext_t *context) {
  int interrupted_errno = errno;
  uint64_t bit = UINT64_C(1) << (number - 1);
  REAL(syscall)(SYS_rt_sigprocmask, SIG_BLOCK, &bit, NULL, sizeof bit);
  sigaddset(&context->uc_sigmask, number);
  struct sigaction action;
  if (REAL(sigaction)(number, NULL, &action) == 0 && (action.sa_flags & SA_RESETHAND)) {
    action.sa_sigaction = relay;
    REAL(sigaction)(number, &action, NULL);
  }
  guard.put_off |= bit;
  send_again(number, info);
  errno = interrupted_errno;
}

static void relay(int number, siginfo_t *info, void *context) {
  bool is_fault = is_bad_access(number) && info->si_code > 0;
  if (is_fault && guard.inside && mend_truncation(info->si_addr)) {
    return;
  }
  if (is_fault && guard.escape) {
    pthread_sigmask(SIG_SETMASK, &((ucontext_t *)context)->uc_sigmask, NULL);
    siglongjmp(*guard.escape, 1);
  }
  sighandler_t wanted = handlers[number];
  if (wanted == SIG_DFL || wanted == SIG_IGN) {
    if (wanted == SIG_DFL || is_fault) {
      // It ends the process as it would have, with the same details in a core dump.
      REAL(signal)(number, SIG_DFL);
      send_again(number, info);
    }
    return;
  }
  guard.last_signal = guard.put_off ? guard.last_signal : number;
  if (guard.inside && !is_fault) {
    put_off(number, info, context);
    return;
  }
  // This may interrupt guard_leave(), whose signals are not the handler's to unblock.
  uint64_t pending = guard.put_off;
  guard.put_off = 0;
  guard.handlers_running++;
  ((handler)(void (*)(void))wanted)(number, info, context);
  guard.handlers_running--;
  guard.put_off = pending;
}

// A fault cannot wait, so the handlers of other kinds are left alone.
static bool is_relayed(int number, const struct sigaction *action) {
  if (is_bad_access(number)) {
    return mend_truncation != NULL;
  }
  return relaying && number > 0 && number < NSIG && number != SIGILL && number != SIGFPE &&
         number != SIGTRAP && number != SIGSYS && number != SIGABRT &&
         action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

int guard_sigaction(int number, const struct sigaction *wanted, struct sigaction *before) {
  if (number <= 0 || number >= NSIG) {
    return REAL(sigaction)(number, wanted, before);
  }
  sighandler_t last = handlers[number];
  bool took_info = takes_info[number];
  struct sigaction relayed;
  if (wanted && wanted->sa_sigaction != relay && is_relayed(number, wanted)) {
    relayed = *wanted;
    handlers[number] = wanted->sa_handler;
    takes_info[number] = wanted->sa_flags & SA_SIGINFO;
    relayed.sa_sigaction = relay;
    relayed.sa_flags |= SA_SIGINFO;
    wanted = &relayed;
  }
  int result = REAL(sigaction)(number, wanted, before);
  if (result == 0 && before && before->sa_sigaction == relay) {
    before->sa_handler = last;
    before->sa_flags &= took_info ? ~0 : ~SA_SIGINFO;
  }
  return result;
}

static void take_over(int number) {
  struct sigaction action;
  if (REAL(sigaction)(number, NULL, &action) == 0 && is_relayed(number, &action)) {
    guard_sigaction(number, &action, NULL);
  }
}

sighandler_t guard_after_signal(int number, sighandler_t before) {
  if (before == SIG_ERR || !relaying) {
    return before;
  }
  sighandler_t shown = before == (sighandler_t)(void (*)(void))relay ? handlers[number] : before;
  take_over(number);
  return shown;
}

void guard_take_over_handlers(void) {
  if (!atomic_exchange(&relaying, true)) {
    for (int number = 1; number < NSIG; number++) {
      take_over(number);
    }
  }
}

void guard_catch_faults(bool (*mend)(void *address)) {
  if (!atomic_exchange(&mend_truncation, mend)) {
    take_over(SIGBUS);
    take_over(SIGSEGV);
  }
}
