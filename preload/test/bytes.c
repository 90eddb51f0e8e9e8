// Every form of read and write, and each flag that changes what one means.
#include "harness.h"

#include <linux/filter.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/uio.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
ssize_t __read_chk(int fd, void *buffer, size_t length, size_t room);
ssize_t __recv_chk(int fd, void *buffer, size_t length, size_t room, int flags);
ssize_t __recvfrom_chk(int fd, void *buffer, size_t length, size_t room, int flags,
                       struct sockaddr *sender, socklen_t *sender_length);
// NOLINTEND(bugprone-reserved-identifier)

static char buffer[1 << 20];
static struct iovec halves[] = {{buffer, 4}, {NULL, 0}, {buffer + 4, 6}};

static void took_ten(ssize_t count) {
  CHECK(count == 10);
  check_next(buffer, 10);
}

CASE(every_form_of_read) {
  fill_ring(fd, 100);
  struct sockaddr_in sender;
  socklen_t length = sizeof sender;
  char control[64];
  struct mmsghdr many = {{&sender, sizeof sender, halves, 3, control, sizeof control, -1}, 0};
  errno = EDOM;
  took_ten(read(fd, buffer, 10));
  took_ten(readv(fd, halves, 3));
  took_ten(preadv2(fd, halves, 3, -1, 0));
  took_ten(recv(fd, buffer, 10, 0));
  took_ten(recvfrom(fd, buffer, 10, 0, (struct sockaddr *)&sender, &length));
  took_ten(recvmsg(fd, &many.msg_hdr, 0));
  CHECK(length == 0 && many.msg_hdr.msg_namelen == 0 && many.msg_hdr.msg_controllen == 0);
  CHECK(many.msg_hdr.msg_flags == 0 && recvmmsg(fd, &many, 1, 0, NULL) == 1);
  took_ten(many.msg_len);
  CHECK(read(fd, buffer, 0) == 0 && recv(fd, buffer, 0, 0) == 0);
  took_ten(__read_chk(fd, buffer, 10, 10));
  took_ten(__recv_chk(fd, buffer, 10, 10, 0));
  took_ten(__recvfrom_chk(fd, buffer, 10, 10, 0, NULL, NULL));
  CHECK(errno == EDOM);
  FAILS(recv(fd, buffer, 10, MSG_DONTWAIT), EAGAIN);
}

static void gave_ten(ssize_t count) {
  CHECK(count == 10);
  ask(RECEIVE, 10);
  next_bytes(buffer, 10);
}

CASE(every_form_of_write) {
  uint64_t before = kernel_bytes(fd);
  struct mmsghdr many = {{.msg_iov = halves, .msg_iovlen = 3}, 0};
  struct sockaddr_in ignored = {.sin_family = AF_INET};
  gave_ten(write(fd, next_bytes(buffer, 10), 10));
  gave_ten(writev(fd, halves, 3));
  gave_ten(pwritev2(fd, halves, 3, -1, 0));
  gave_ten(send(fd, buffer, 10, MSG_NOSIGNAL | MSG_DONTWAIT));
  gave_ten(sendto(fd, buffer, 10, 0, (struct sockaddr *)&ignored, sizeof ignored));
  gave_ten(sendmsg(fd, &many.msg_hdr, 0));
  CHECK(sendmmsg(fd, &many, 1, 0) == 1);
  gave_ten(many.msg_len);
  CHECK(!has_library || kernel_bytes(fd) == before);
}

// Leaves 10 bytes in the kernel, then 20 in the ring, then 30 in the kernel.
static void interleave(int fd) {
  ask(SEND_FILE, 10);
  CHECK(poll(&(struct pollfd){fd, POLLIN, 0}, 1, -1) == 1);
  fill_ring(fd, 20);
  ask(SEND_FILE, 30);
  for (int available = 0; available != 60;) {
    CHECK(ioctl(fd, FIONREAD, &available) == 0);
  }
}

CASE(one_read_takes_both_paths) {
  interleave(fd);
  CHECK(recv(fd, buffer, 100, MSG_DONTWAIT) == 60);
  check_next(buffer, 60);
}

CASE(a_peek_sees_both_paths) {
  interleave(fd);
  for (size_t length = 1; length < 70; length++) {
    memset(buffer, 0, length);
    CHECK(recv(fd, buffer, length, MSG_PEEK) == (length < 60 ? (ssize_t)length : 60));
    check_bytes(buffer, length < 60 ? length : 60);
  }
  receive_next(fd, 60);
}

CASE(waitall_waits_for_all) {
  fill_ring(fd, 10);
  order(SEND_LATER, 10);
  CHECK(recv(fd, buffer, 20, MSG_PEEK | MSG_WAITALL) == 20);
  order(SEND_LATER, 700000);
  CHECK(recv(fd, buffer, 700020, MSG_WAITALL) == 700020);
  check_next(buffer, 700020);
  await_done();
  await_done();
  reach_ring(fd);
  fill_ring(fd, 5);
  ask(SHUT_DOWN, 0);
  CHECK(recv(fd, buffer, 20, MSG_PEEK | MSG_WAITALL) == 5 &&
        recv(fd, buffer, 20, MSG_WAITALL) == 5);
  check_next(buffer, 5);
}

CASE(trunc_discards) {
  interleave(fd);
  CHECK(recv(fd, NULL, 35, MSG_TRUNC) == 35);
  received_bytes += 35;
  receive_next(fd, 25);
}

CASE(a_read_times_out) {
  struct timeval limit = {.tv_usec = 20000};
  CHECK(setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit) == 0);
  FAILS(read(fd, buffer, 1), EAGAIN);
  fill_ring(fd, 3);
  CHECK(recv(fd, buffer, 10, MSG_WAITALL) == 3);
}

CASE(a_read_times_out_on_bytes_that_never_arrive) {
  struct sock_fprog drop_all = {1, &(struct sock_filter)BPF_STMT(BPF_RET | BPF_K, 0)};
  struct timeval limit = {.tv_usec = 20000};
  CHECK(setsockopt(fd, SOL_SOCKET, SO_ATTACH_FILTER, &drop_all, sizeof drop_all) == 0);
  CHECK(setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit) == 0);
  ask(SEND_FILE, 10);
  FAILS(read(fd, buffer, 1), EAGAIN);
  CHECK(poll(&(struct pollfd){fd, POLLIN, 0}, 1, 10) == 0);
  // These enter the ring, behind the lost ones.
  ask(SEND, 10);
  FAILS(read(fd, buffer, 1), EAGAIN);
  CHECK(poll(&(struct pollfd){fd, POLLIN, 0}, 1, 10) == 0);
  CHECK(setsockopt(fd, SOL_SOCKET, SO_DETACH_FILTER, &(int){0}, sizeof(int)) == 0);
  CHECK(setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0}, sizeof limit) == 0);
  receive_next(fd, 20);
}

CASE(a_bad_buffer_is_an_error) {
  void *bad[] = {mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                 mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED, memfd_create("empty", 0), 0)};
  for (int i = 0; i < 2; i++) {
    reach_ring(fd);
    fill_ring(fd, 10);
    FAILS(read(fd, bad[i], 10), EFAULT);
    FAILS(write(fd, bad[i], 10), EFAULT);
    receive_next(fd, 10);
  }
}

CASE(nonblocking_is_followed) {
  CHECK(fcntl(fd, F_SETFL, O_NONBLOCK) == 0);
  FAILS(read(fd, buffer, 1), EAGAIN);
  CHECK(ioctl(fd, FIONBIO, &(int){0}) == 0);
  uint64_t before = kernel_bytes(fd);
  order(SEND_LATER, 1);
  receive_next(fd, 1);
  await_done();
  CHECK(ioctl(fd, FIONBIO, &(int){1}) == 0);
  FAILS(read(fd, buffer, 1), EAGAIN);
  CHECK(!has_library || kernel_bytes(fd) == before);
}

CASE(a_low_water_mark_holds) {
  fill_ring(fd, 5);
  CHECK(setsockopt(fd, SOL_SOCKET, SO_RCVLOWAT, &(int){10}, sizeof(int)) == 0);
  CHECK(poll(&(struct pollfd){fd, POLLIN, 0}, 1, 10) == 0);
  order(SEND_LATER, 5);
  CHECK(poll(&(struct pollfd){fd, POLLIN, 0}, 1, -1) == 1);
  took_ten(read(fd, buffer, 100));
  await_done();
}

CASE(the_program_sees_its_own_no_delay) {
  for (int wanted = 0; wanted < 2; wanted++) {
    int shown = -1;
    CHECK(getsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &shown, &(socklen_t){sizeof shown}) == 0);
    CHECK(shown == wanted && setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0);
  }
}

CASE(an_urgent_byte_keeps_the_rest_in_order) {
  uint64_t before = kernel_bytes(fd);
  send_next(fd, 10);
  CHECK(!has_library || kernel_bytes(fd) == before);
  CHECK(send(fd, "!", 1, MSG_OOB) == 1);
  send_next(fd, 10);
  ask(RECEIVE, 20);
  echoes(fd, 100);
}

CASE(half_close) {
  fill_ring(fd, 10);
  ask(SHUT_DOWN, 0);
  took_ten(read(fd, buffer, 100));
  CHECK(read(fd, buffer, 100) == 0);
  send_next(fd, 10);
  CHECK(shutdown(fd, SHUT_WR) == 0);
  FAILS(send(fd, buffer, 1, MSG_NOSIGNAL), EPIPE);
  ask(RECEIVE, 10);
  ask(EXPECT_END, 0);
}

CASE(closing_with_bytes_unread_resets) {
  fill_ring(fd, 10);
  CHECK(close(fd) == 0);
  ask(EXPECT_RESET, 0);
}

CASE(a_killed_reader_resets) {
  uint64_t before = kernel_bytes(fd);
  send_next(fd, 10);
  CHECK(!has_library || kernel_bytes(fd) == before);
  CHECK(kill(peer_pid, SIGKILL) == 0 && waitpid(peer_pid, NULL, 0) == peer_pid);
  peer_pid = 0;
  FAILS(read(fd, buffer, 1), ECONNRESET);
  CHECK(read(fd, buffer, 1) == 0);
  FAILS(send(fd, buffer, 1, MSG_NOSIGNAL), EPIPE);
}

CASE(a_killed_writer_loses_nothing) {
  fill_ring(fd, 10);
  CHECK(kill(peer_pid, SIGKILL) == 0 && waitpid(peer_pid, NULL, 0) == peer_pid);
  peer_pid = 0;
  took_ten(read(fd, buffer, 100));
  CHECK(read(fd, buffer, 1) == 0);
}
