// The C library's own versions of the calls that this library wraps.
#pragma once

#include "base/basics.h"

// clang-format off
#define WRAPPED_CALLS(X)                                                                           \
  X(read) X(readv) X(preadv2) X(recv) X(recvfrom) X(recvmsg) X(recvmmsg)                           \
  X(write) X(writev) X(pwritev2) X(send) X(sendto) X(sendmsg) X(sendmmsg) X(sendfile) X(splice)    \
  X(socket) X(socketpair) X(listen) X(connect) X(accept) X(accept4) X(shutdown)                    \
  X(getsockopt) X(setsockopt) X(ioctl) X(fcntl)                                                    \
  X(dup) X(dup2) X(dup3) X(close) X(close_range) X(closefrom)                                      \
  X(poll) X(ppoll) X(select) X(pselect)                                                            \
  X(epoll_create) X(epoll_create1) X(epoll_ctl) X(epoll_wait) X(epoll_pwait) X(epoll_pwait2)       \
  X(fdopen) X(fclose) X(vdprintf) X(__vdprintf_chk) X(aio_read) X(aio_write) X(lio_listio)         \
  X(syscall) X(prctl) X(sigaction) X(signal) X(sysv_signal)                                        \
  X(execve) X(execvpe) X(execveat) X(fexecve) X(system) X(popen) X(_exit)                          \
  X(posix_spawn) X(posix_spawnp) X(posix_spawn_file_actions_adddup2)
// clang-format on

#define REAL_INDEX(name) REAL_##name,
enum real_call { WRAPPED_CALLS(REAL_INDEX) REAL_COUNT };

extern _Atomic(void *) real_calls[REAL_COUNT];

// How often this thread has made one.
extern PER_THREAD unsigned real_calls_made;

// Looks all of them up, as that is not safe inside a signal handler.
void real_resolve(void);

// Another library's constructor may call a wrapper before this one's has run.
static inline void *real_address(enum real_call call) {
  if (!real_calls[call]) {
    real_resolve();
  }
  real_calls_made++;
  return real_calls[call];
}

#define REAL(name) ((__typeof__(&(name)))real_address(REAL_##name))
#define EXPORT __attribute__((visibility("default")))
