// Calls that only a newer C library declares, or only a fortified build.
#pragma once

#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/epoll.h>
#include <sys/socket.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-redundant-declaration)
int close_range(unsigned first, unsigned last, int flags);
void closefrom(int first);
int epoll_pwait2(int fd, struct epoll_event *events, int room, const struct timespec *timeout,
                 const sigset_t *mask);
int execveat(int folder, const char *path, char *const words[], char *const variables[], int flags);

_Noreturn void __chk_fail(void);
int __vdprintf_chk(int fd, int level, const char *format, va_list arguments);
// NOLINTEND(bugprone-reserved-identifier, readability-redundant-declaration)
