// The calls that move bytes.
#include "base/newer.h"
#include "base/real.h"
#include "stream/inbound.h"
#include "stream/outbound.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/sendfile.h>
#include <sys/uio.h>

typedef ssize_t mover(struct call *call);

// Each of these returns false if the call is to be forwarded.
static bool carry(mover *move, struct call *call, ssize_t *result) {
  if (!call_begin(call)) {
    return false;
  }
  *result = move(call);
  return call_end(call, result);
}

static bool carry_buffer(mover *move, int fd, const void *buffer, size_t length, int flags,
                         ssize_t *result) {
  struct msghdr message = {.msg_iov = &(struct iovec){(void *)buffer, length}, .msg_iovlen = 1};
  struct call call = {.fd = fd, .flags = flags, .message = &message, .is_simple = true};
  return carry(move, &call, result);
}

static bool has_bytes(const struct iovec *pieces, size_t count) {
  for (size_t i = 0; pieces && count <= IOV_MAX && i < count; i++) {
    if (pieces[i].iov_len > 0) {
      return true;
    }
  }
  return false;
}

static bool carry_pieces(mover *move, int fd, const struct iovec *pieces, int count, int flags,
                         ssize_t *result) {
  struct msghdr message = {.msg_iov = (struct iovec *)pieces, .msg_iovlen = (size_t)count};
  return is_connection(fd) && has_bytes(pieces, (size_t)count) &&
         carry(move, &(struct call){.fd = fd, .flags = flags, .message = &message}, result);
}

// Urgent bytes and queued errors are no part of the stream.
static bool reads_stream(int fd, int flags) {
  return is_connection(fd) && !(flags & (MSG_OOB | MSG_ERRQUEUE));
}

// This and its like lie apart, so that a wrapper only jumps to the C library for any other
// descriptor. After a system call, each return is mispredicted.
__attribute__((noinline)) static ssize_t read_stream(int fd, void *buffer, size_t length) {
  ssize_t result = 0;
  return carry_buffer(inbound_read, fd, buffer, length, 0, &result)
             ? result
             : REAL(read)(fd, buffer, length);
}

EXPORT ssize_t read(int fd, void *buffer, size_t length) {
  return (is_connection(fd) && length ? read_stream : REAL(read))(fd, buffer, length);
}

EXPORT ssize_t readv(int fd, const struct iovec *pieces, int count) {
  ssize_t result = 0;
  return carry_pieces(inbound_read, fd, pieces, count, 0, &result) ? result
                                                                   : REAL(readv)(fd, pieces, count);
}

EXPORT ssize_t preadv2(int fd, const struct iovec *pieces, int count, off_t offset, int flags) {
  ssize_t result = 0;
  int dontwait = flags & RWF_NOWAIT ? MSG_DONTWAIT : 0;
  return offset == -1 && carry_pieces(inbound_read, fd, pieces, count, dontwait, &result)
             ? result
             : REAL(preadv2)(fd, pieces, count, offset, flags);
}

EXPORT ssize_t recv(int fd, void *buffer, size_t length, int flags) {
  ssize_t result = 0;
  return reads_stream(fd, flags) && carry_buffer(inbound_read, fd, buffer, length, flags, &result)
             ? result
             : REAL(recv)(fd, buffer, length, flags);
}

EXPORT ssize_t recvmsg(int fd, struct msghdr *message, int flags) {
  ssize_t result = 0;
  struct call call = {.fd = fd, .flags = flags, .message = message};
  if (!reads_stream(fd, flags) || !carry(inbound_read, &call, &result)) {
    return REAL(recvmsg)(fd, message, flags);
  }
  if (result >= 0 && !call.is_filled_in) {
    message->msg_namelen = message->msg_name ? 0 : message->msg_namelen;
    message->msg_controllen = 0;
    message->msg_flags = flags & MSG_CMSG_CLOEXEC;
  }
  return result;
}

EXPORT ssize_t recvfrom(int fd, void *buffer, size_t length, int flags, __SOCKADDR_ARG sender,
                        socklen_t *sender_length) {
  ssize_t result = 0;
  if (!reads_stream(fd, flags) || !carry_buffer(inbound_read, fd, buffer, length, flags, &result)) {
    return REAL(recvfrom)(fd, buffer, length, flags, sender, sender_length);
  }
  if (result >= 0 && sender.__sockaddr__ && sender_length) {
    *sender_length = 0;
  }
  return result;
}

EXPORT int recvmmsg(int fd, struct mmsghdr *messages, unsigned count, int flags,
                    struct timespec *timeout) {
  if (!reads_stream(fd, flags) || timeout) {
    expose_descriptor(timeout ? fd : -1);
    return REAL(recvmmsg)(fd, messages, count, flags, timeout);
  }
  unsigned done = 0;
  for (; done < count; done++) {
    int dontwait = done > 0 && (flags & MSG_WAITFORONE) ? MSG_DONTWAIT : 0;
    ssize_t result = recvmsg(fd, &messages[done].msg_hdr, (flags & ~MSG_WAITFORONE) | dontwait);
    if (result < 0) {
      return done > 0 ? (int)done : -1;
    }
    messages[done].msg_len = (unsigned)result;
  }
  return (int)done;
}

__attribute__((noinline)) static ssize_t write_stream(int fd, const void *buffer, size_t length) {
  ssize_t result = 0;
  return carry_buffer(outbound_write, fd, buffer, length, 0, &result)
             ? result
             : REAL(write)(fd, buffer, length);
}

EXPORT ssize_t write(int fd, const void *buffer, size_t length) {
  return (is_connection(fd) && length ? write_stream : REAL(write))(fd, buffer, length);
}

EXPORT ssize_t writev(int fd, const struct iovec *pieces, int count) {
  ssize_t result = 0;
  return carry_pieces(outbound_write, fd, pieces, count, 0, &result)
             ? result
             : REAL(writev)(fd, pieces, count);
}

EXPORT ssize_t pwritev2(int fd, const struct iovec *pieces, int count, off_t offset, int flags) {
  ssize_t result = 0;
  int dontwait = flags & RWF_NOWAIT ? MSG_DONTWAIT : 0;
  return offset == -1 && carry_pieces(outbound_write, fd, pieces, count, dontwait, &result)
             ? result
             : REAL(pwritev2)(fd, pieces, count, offset, flags);
}

EXPORT ssize_t send(int fd, const void *buffer, size_t length, int flags) {
  ssize_t result = 0;
  return is_connection(fd) && length &&
                 carry_buffer(outbound_write, fd, buffer, length, flags, &result)
             ? result
             : REAL(send)(fd, buffer, length, flags);
}

// Whoever gets a descriptor knows nothing of its rings.
static void expose_passed(const struct msghdr *message) {
  if (!message || !message->msg_control || !table_applies()) {
    return;
  }
  for (struct cmsghdr *part = CMSG_FIRSTHDR(message); part;
       part = CMSG_NXTHDR((struct msghdr *)message, part)) {
    bool has_fds = part->cmsg_level == SOL_SOCKET && part->cmsg_type == SCM_RIGHTS &&
                   part->cmsg_len <= message->msg_controllen;
    for (size_t i = 0; has_fds && CMSG_LEN((i + 1) * sizeof(int)) <= part->cmsg_len; i++) {
      expose_descriptor(((const int *)CMSG_DATA(part))[i]);
    }
  }
}

EXPORT ssize_t sendmsg(int fd, const struct msghdr *message, int flags) {
  expose_passed(message);
  ssize_t result = 0;
  struct call call = {.fd = fd, .flags = flags, .message = (struct msghdr *)message};
  return is_connection(fd) && message && has_bytes(message->msg_iov, message->msg_iovlen) &&
                 carry(outbound_write, &call, &result)
             ? result
             : REAL(sendmsg)(fd, message, flags);
}

EXPORT ssize_t sendto(int fd, const void *buffer, size_t length, int flags,
                      __CONST_SOCKADDR_ARG target, socklen_t target_length) {
  if (!is_connection(fd)) {
    return REAL(sendto)(fd, buffer, length, flags, target, target_length);
  }
  struct msghdr message = {.msg_name = (void *)target.__sockaddr__,
                           .msg_namelen = target.__sockaddr__ ? target_length : 0,
                           .msg_iov = &(struct iovec){(void *)buffer, length},
                           .msg_iovlen = 1};
  return target.__sockaddr__ ? sendmsg(fd, &message, flags) : send(fd, buffer, length, flags);
}

EXPORT int sendmmsg(int fd, struct mmsghdr *messages, unsigned count, int flags) {
  if (!is_connection(fd)) {
    for (unsigned i = 0; messages && i < MIN(count, IOV_MAX); i++) {
      expose_passed(&messages[i].msg_hdr);
    }
    return REAL(sendmmsg)(fd, messages, count, flags);
  }
  unsigned done = 0;
  for (size_t left = 0; done < MIN(count, IOV_MAX) && left == 0; done++) {
    const struct msghdr *message = &messages[done].msg_hdr;
    ssize_t result = sendmsg(fd, message, flags);
    if (result < 0) {
      return done > 0 ? (int)done : -1;
    }
    messages[done].msg_len = (unsigned)result;
    for (size_t i = 0; i < message->msg_iovlen; i++) {
      left += message->msg_iov[i].iov_len;
    }
    left -= (size_t)result;
  }
  return (int)done;
}

EXPORT ssize_t sendfile(int fd, int file, off_t *offset, size_t length) {
  expose_descriptor(file);
  struct call call = {.fd = fd, .message = &(struct msghdr){0}};
  if (!is_connection(fd) || !call_begin(&call)) {
    return REAL(sendfile)(fd, file, offset, length);
  }
  ssize_t result = outbound_send_file(&call, file, offset, length);
  return call_end(&call, &result) ? result : REAL(sendfile)(fd, file, offset, length);
}

// NOLINTBEGIN(bugprone-reserved-identifier)
EXPORT ssize_t __read_chk(int fd, void *buffer, size_t length, size_t room) {
  if (length > room) {
    __chk_fail();
  }
  return read(fd, buffer, length);
}

EXPORT ssize_t __recv_chk(int fd, void *buffer, size_t length, size_t room, int flags) {
  if (length > room) {
    __chk_fail();
  }
  return recv(fd, buffer, length, flags);
}

EXPORT ssize_t __recvfrom_chk(int fd, void *buffer, size_t length, size_t room, int flags,
                              __SOCKADDR_ARG sender, socklen_t *sender_length) {
  if (length > room) {
    __chk_fail();
  }
  return recvfrom(fd, buffer, length, flags, sender, sender_length);
}
// NOLINTEND(bugprone-reserved-identifier)
