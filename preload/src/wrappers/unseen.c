// The calls after which a socket's bytes would pass no wrapper. Each puts it back on TCP first.
#include "base/newer.h"
#include "base/real.h"
#include "stream/connection.h"
#include "wrappers/descriptors.h"

#include <aio.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

EXPORT FILE *fdopen(int fd, const char *mode) {
  expose_descriptor(fd);
  return REAL(fdopen)(fd, mode);
}

EXPORT int fclose(FILE *stream) {
  forget_descriptor(stream->_fileno);
  return REAL(fclose)(stream);
}

EXPORT int vdprintf(int fd, const char *format, va_list arguments) {
  expose_descriptor(fd);
  return REAL(vdprintf)(fd, format, arguments);
}

EXPORT int dprintf(int fd, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int result = vdprintf(fd, format, arguments);
  va_end(arguments);
  return result;
}

// NOLINTBEGIN(bugprone-reserved-identifier)
EXPORT int __vdprintf_chk(int fd, int level, const char *format, va_list arguments) {
  expose_descriptor(fd);
  return REAL(__vdprintf_chk)(fd, level, format, arguments);
}

EXPORT int __dprintf_chk(int fd, int level, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int result = __vdprintf_chk(fd, level, format, arguments);
  va_end(arguments);
  return result;
}
// NOLINTEND(bugprone-reserved-identifier)

EXPORT ssize_t splice(int from, off64_t *from_offset, int to, off64_t *to_offset, size_t length,
                      unsigned flags) {
  expose_descriptor(from);
  expose_descriptor(to);
  return REAL(splice)(from, from_offset, to, to_offset, length, flags);
}

EXPORT int aio_read(struct aiocb *request) {
  expose_descriptor(request->aio_fildes);
  return REAL(aio_read)(request);
}

EXPORT int aio_write(struct aiocb *request) {
  expose_descriptor(request->aio_fildes);
  return REAL(aio_write)(request);
}

EXPORT int lio_listio(int mode, struct aiocb *const requests[], int count, struct sigevent *event) {
  for (int i = 0; i < count; i++) {
    expose_descriptor(requests[i] ? requests[i]->aio_fildes : -1);
  }
  return REAL(lio_listio)(mode, requests, count, event);
}

EXPORT int posix_spawn_file_actions_adddup2(posix_spawn_file_actions_t *actions, int fd,
                                            int alias) {
  expose_descriptor(fd);
  return REAL(posix_spawn_file_actions_adddup2)(actions, fd, alias);
}

// A filter that the program sets for itself may kill it for a system call of the library's.
EXPORT int prctl(int option, ...) {
  va_list arguments;
  va_start(arguments, option);
  unsigned long words[4];
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    words[i] = va_arg(arguments, unsigned long);
  }
  va_end(arguments);
  if (option == PR_SET_SECCOMP) {
    expose_process();
  }
  return REAL(prctl)(option, words[0], words[1], words[2], words[3]);
}

static void before_system_call(long number, const long words[]) {
  switch (number) {
  case SYS_close:
    forget_descriptor((int)words[0]);
    break;
#ifdef SYS_close_range
  case SYS_close_range:
    forget_descriptors(words[2] ? 1 : (unsigned)words[0], words[2] ? 0 : (unsigned)words[1]);
    break;
#endif
#ifdef SYS_dup2
  case SYS_dup2:
#endif
  case SYS_dup3:
    expose_descriptor((int)words[0]);
    expose_descriptor((int)words[1]);
    break;
  case SYS_splice:
  case SYS_epoll_ctl:
    expose_descriptor((int)words[2]);
    // fall through
  case SYS_read:
  case SYS_readv:
  case SYS_preadv2:
  case SYS_recvfrom:
  case SYS_recvmsg:
  case SYS_recvmmsg:
  case SYS_write:
  case SYS_writev:
  case SYS_pwritev2:
  case SYS_sendto:
  case SYS_sendmsg:
  case SYS_sendmmsg:
  case SYS_sendfile:
  case SYS_shutdown:
  case SYS_dup:
  case SYS_fcntl:
  case SYS_ioctl:
    expose_descriptor((int)words[0]);
    break;
#ifdef SYS_poll
  case SYS_poll:
  case SYS_select:
  case SYS_epoll_wait:
#endif
#ifdef SYS_epoll_pwait2
  case SYS_epoll_pwait2:
#endif
  case SYS_ppoll:
  case SYS_pselect6:
  case SYS_epoll_pwait:
  case SYS_io_uring_setup:
  case SYS_seccomp:
    expose_process();
    break;
  default:
    break;
  }
}

// Like the C library's, it passes six arguments on, however many it was given.
EXPORT __attribute__((no_sanitize("address"))) long syscall(long number, ...) {
  va_list arguments;
  va_start(arguments, number);
  long words[6];
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    words[i] = va_arg(arguments, long);
  }
  va_end(arguments);
  before_system_call(number, words);
  return REAL(syscall)(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

// liburing makes its own system calls. A plug-in may have loaded it for itself alone.
static int set_up_io_uring(const char *name, unsigned entries, long words[4]) {
  expose_process();
  void *address = dlsym(RTLD_NEXT, name);
  void *library = address ? NULL : dlopen("liburing.so.2", RTLD_LAZY | RTLD_NOLOAD);
  address = library ? dlsym(library, name) : address;
  int (*set_up)(unsigned, long, long, long, long) = address;
  return set_up ? set_up(entries, words[0], words[1], words[2], words[3]) : -ENOSYS;
}

#define IO_URING_WRAPPER(name)                                                                     \
  EXPORT int name(unsigned entries, long first, long second, long third, long fourth) {            \
    return set_up_io_uring(#name, entries, (long[]){first, second, third, fourth});                \
  }

IO_URING_WRAPPER(io_uring_setup)
IO_URING_WRAPPER(io_uring_queue_init)
IO_URING_WRAPPER(io_uring_queue_init_params)
IO_URING_WRAPPER(io_uring_queue_init_mem)
