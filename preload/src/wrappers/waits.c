// The calls that wait for several descriptors. One whose arguments the kernel refuses is forwarded.
#include "base/newer.h"
#include "base/real.h"
#include "waiting/poller.h"
#include "waiting/polling.h"
#include "wrappers/descriptors.h"

static int64_t nanos_of_millis(int millis) {
  return millis < 0 ? FOREVER : millis * MILLISECOND;
}

static bool is_valid(const struct timespec *timeout) {
  return !timeout || (timeout->tv_sec >= 0 && timeout->tv_nsec >= 0 && timeout->tv_nsec < SECOND);
}

static int64_t nanos_of(const struct timespec *timeout) {
  return !timeout || timeout->tv_sec > INT32_MAX ? FOREVER
                                                 : timeout->tv_sec * SECOND + timeout->tv_nsec;
}

EXPORT int poll(struct pollfd *fds, nfds_t count, int millis) {
  return table_applies() && polling_concerns_poll(fds, count)
             ? polling_poll(fds, count, nanos_of_millis(millis), NULL)
             : REAL(poll)(fds, count, millis);
}

EXPORT int ppoll(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
                 const sigset_t *mask) {
  return table_applies() && is_valid(timeout) && polling_concerns_poll(fds, count)
             ? polling_poll(fds, count, nanos_of(timeout), mask)
             : REAL(ppoll)(fds, count, timeout, mask);
}

EXPORT int pselect(int limit, fd_set *readable, fd_set *writable, fd_set *urgent,
                   const struct timespec *timeout, const sigset_t *mask) {
  return table_applies() && is_valid(timeout) && polling_concerns_select(limit, readable)
             ? polling_select(limit, (fd_set *[]){readable, writable, urgent}, nanos_of(timeout),
                              mask)
             : REAL(pselect)(limit, readable, writable, urgent, timeout, mask);
}

// Linux leaves the time that remains in the timeout.
EXPORT int select(int limit, fd_set *readable, fd_set *writable, fd_set *urgent,
                  struct timeval *timeout) {
  if (!table_applies() || (timeout && (timeout->tv_sec < 0 || timeout->tv_usec < 0)) ||
      !polling_concerns_select(limit, readable)) {
    return REAL(select)(limit, readable, writable, urgent, timeout);
  }
  int64_t nanos = !timeout || timeout->tv_sec > INT32_MAX
                      ? FOREVER
                      : timeout->tv_sec * SECOND + MIN(timeout->tv_usec, INT32_MAX) * MICROSECOND;
  int64_t start = clock_now();
  int result = polling_select(limit, (fd_set *[]){readable, writable, urgent}, nanos, NULL);
  if (nanos != FOREVER) {
    int64_t left = result == 0 ? 0 : nanos - (clock_now() - start);
    left = MAX(left, 0);
    *timeout = (struct timeval){left / SECOND, left % SECOND / MICROSECOND};
  }
  return result;
}

// Its sleepers must be known before it is given its first connection.
static int track(int fd) {
  forget_descriptor(fd);
  if (fd >= 0 && table_start()) {
    guard_enter();
    pthread_mutex_lock(&table_lock);
    poller_open(fd);
    pthread_mutex_unlock(&table_lock);
    guard_leave();
  }
  return fd;
}

EXPORT int epoll_create(int size) {
  return track(REAL(epoll_create)(size));
}

EXPORT int epoll_create1(int flags) {
  return track(REAL(epoll_create1)(flags));
}

EXPORT int epoll_ctl(int epoll_fd, int operation, int fd, struct epoll_event *event) {
  struct poller *poller = table_poller(epoll_fd);
  if (poller) {
    atomic_store_explicit(&poller->changes, poller->changes + 1, memory_order_relaxed);
  }
  if (table_poller(fd) && table_applies()) {
    return poller_nest(epoll_fd, operation, fd, event);
  }
  return (is_connection(fd) ? poller_control : REAL(epoll_ctl))(epoll_fd, operation, fd, event);
}

static bool is_poller(int fd, const struct epoll_event *events, int room) {
  return table_poller(fd) && events && room > 0 && table_applies();
}

EXPORT int epoll_wait(int fd, struct epoll_event *events, int room, int millis) {
  return is_poller(fd, events, room)
             ? poller_wait(fd, events, room, nanos_of_millis(millis), false, NULL)
             : REAL(epoll_wait)(fd, events, room, millis);
}

EXPORT int epoll_pwait(int fd, struct epoll_event *events, int room, int millis,
                       const sigset_t *mask) {
  return is_poller(fd, events, room)
             ? poller_wait(fd, events, room, nanos_of_millis(millis), false, mask)
             : REAL(epoll_pwait)(fd, events, room, millis, mask);
}

EXPORT int epoll_pwait2(int fd, struct epoll_event *events, int room,
                        const struct timespec *timeout, const sigset_t *mask) {
  return is_poller(fd, events, room) && is_valid(timeout)
             ? poller_wait(fd, events, room, nanos_of(timeout), true, mask)
             : REAL(epoll_pwait2)(fd, events, room, timeout, mask);
}

// NOLINTBEGIN(bugprone-reserved-identifier)
EXPORT int __poll_chk(struct pollfd *fds, nfds_t count, int millis, size_t room) {
  if (count > room / sizeof *fds) {
    __chk_fail();
  }
  return poll(fds, count, millis);
}

EXPORT int __ppoll_chk(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
                       const sigset_t *mask, size_t room) {
  if (count > room / sizeof *fds) {
    __chk_fail();
  }
  return ppoll(fds, count, timeout, mask);
}
// NOLINTEND(bugprone-reserved-identifier)
