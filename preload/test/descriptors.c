// Descriptors that are copied, inherited, handed on or lost. Each case begins with bytes in the
// ring.
#include "harness.h"

#include <linux/io_uring.h>
#include <spawn.h>
#include <sys/mman.h>

typedef ssize_t mover(int fd, void *buffer, size_t length);

static char buffer[64];

static void receive_unseen(int fd, size_t count) {
  for (; count > 0; count--) {
    CHECK(((mover *)unseen("read"))(fd, buffer, 1) == 1);
    check_next(buffer, 1);
  }
}

CASE(copies_share_one_stream) {
  fill_ring(fd, 4);
  int copies[] = {dup(fd), dup2(fd, 100), fcntl(fd, F_DUPFD_CLOEXEC, 2000)};
  receive_next(fd, 1);
  close(fd);
  for (int i = 0; i < 3; i++) {
    receive_next(copies[i], 1);
  }
  for (int i = 0; i < 3; i++) {
    reach_ring(copies[i]);
    close(copies[i]);
  }
  ask(EXPECT_END, 0);
}

CASE(many_copies_lose_nothing) {
  fill_ring(fd, 8);
  for (int i = 0; i < 8; i++) {
    receive_next(dup(fd), 1);
  }
  echoes(fd, 100);
}

static void close_in_way(int way, int fd, int file) {
  CHECK(way != 0 || dup2(file, fd) == fd);
  CHECK(way != 1 || close_range((unsigned)fd, (unsigned)fd, 0) == 0);
  CHECK(way != 2 || syscall(SYS_close, fd) == 0);
  CHECK(way != 3 || fclose(fdopen(fd, "r")) == 0);
  if (way == 4) {
    closefrom(fd);
  }
}

CASE(a_reused_number_inherits_no_ring) {
  for (int way = 0; way < 5; way++) {
    int file = way == 0 ? memfd_create("file", 0) : -1;
    FAILS(dup2(-1, fd), EBADF);
    reach_ring(fd);
    close_in_way(way, fd, file);
    close(file);
    CHECK(way == 0 || memfd_create("file", 0) == fd);
    CHECK(write(fd, "file", 4) == 4 && lseek(fd, 0, SEEK_CUR) == 4);
    ask(EXPECT_END, 0);
    close(fd);
    fd = accept_another();
  }
}

CASE(a_child_that_closes_its_copy_leaves_the_ring_alone) {
  for (int way = 0; way < 3; way++) {
    fill_ring(fd, 10);
    pid_t child = fork();
    if (child == 0) {
      CHECK(way != 0 || close(fd) == 0);
      (way == 1 ? exit : _exit)(0);
    }
    await_exit(child);
    receive_next(fd, 10);
    reach_ring(fd);
  }
}

CASE(parent_and_child_take_turns) {
  fill_ring(fd, 10);
  pid_t child = fork();
  if (child == 0) {
    receive_next(fd, 4);
    send_next(fd, 4);
    _exit(0);
  }
  await_exit(child);
  received_bytes += 4;
  sent_bytes += 4;
  receive_next(fd, 6);
  send_next(fd, 6);
  ask(RECEIVE, 10);
  reach_ring(fd);
}

static void go_on_in_child(int fd, size_t unread) {
  pid_t child = fork();
  if (child == 0) {
    receive_next(fd, unread);
    reach_ring(fd);
    exit(0);
  }
  close(fd);
  await_exit(child);
  ask(EXPECT_END, 0);
}

CASE(a_child_goes_on_with_the_ring) {
  fill_ring(fd, 10);
  go_on_in_child(fd, 10);
}

CASE(a_child_pairs_what_its_parent_has_accepted) {
  close(fd);
  go_on_in_child(accept_another(), 0);
}

static char *const head[] = {"sh", "-c", "head -c 10 <&9 >&8", NULL};

// Copies ten bytes from the connection to a file in a new program, and checks them.
static void start_in_way(int way, int fd) {
  pid_t child = -1;
  CHECK(dup2(fd, 9) == 9 && dup2(memfd_create("file", MFD_CLOEXEC), 8) == 8);
  if (way == 0) {
    CHECK(system(head[2]) == 0); // NOLINT(cert-env33-c)
  } else if (way == 1) {
    CHECK(posix_spawnp(&child, head[0], NULL, NULL, head, environ) == 0);
  } else if (way == 2 && (child = fork()) == 0) {
    execlp(head[0], head[0], head[1], head[2], NULL);
  } else if (way == 3 && (child = vfork()) == 0) { // NOLINT(clang-analyzer-security.*)
    execvp(head[0], head);
    _exit(1);
  }
  if (child > 0) {
    await_exit(child);
  }
  CHECK(pread(8, buffer, sizeof buffer, 0) == 10);
  check_next(buffer, 10);
  close(9);
}

CASE(a_new_program_gets_the_unread_bytes) {
  for (int way = 0; way < 4; way++) {
    fill_ring(fd, 15);
    start_in_way(way, fd);
    receive_next(fd, 5);
    echoes(fd, 100);
    close(fd);
    fd = accept_another();
    reach_ring(fd);
  }
}

CASE(a_program_that_does_not_inherit_it_leaves_the_ring_alone) {
  CHECK(fcntl(fd, F_SETFD, FD_CLOEXEC) == 0);
  fill_ring(fd, 10);
  pid_t child = vfork(); // NOLINT(clang-analyzer-security.*)
  if (child == 0) {
    close(fd); // NOLINT(clang-analyzer-unix.Vfork)
    execlp("true", "true", NULL);
  }
  await_exit(child);
  if ((child = fork()) == 0) {
    execlp("true", "true", NULL);
  }
  await_exit(child);
  receive_next(fd, 10);
  reach_ring(fd);
}

// The peer cannot send the ring's bytes again, as others have followed them.
static void strand(int fd) {
  fill_ring(fd, 10);
  ask(SEND_FILE, 10);
}

CASE(a_bystander_does_not_break_a_connection) {
  strand(fd);
  CHECK(system("true") == 0 && fcntl(fd, F_GETFD) == 0); // NOLINT(cert-env33-c)
  receive_next(fd, 20);
  echoes(fd, 100);
}

CASE_WITH(stdio_gets_an_error_and_never_a_gap, obey, "SHUNT_LOG=error") {
  strand(fd);
  FILE *stream = fdopen(fd, "r");
  size_t count = fread(buffer, 1, 20, stream);
  check_next(buffer, count);
  CHECK(has_library ? ferror(stream) : count == 20);
  if (has_library) {
    ask(EXPECT_RESET, 0);
  }
  // The failure is not the next file's.
  CHECK(fclose(stream) == 0 && memfd_create("file", 0) == fd && write(fd, "file", 4) == 4);
}

CASE(stdio_gets_the_unread_bytes) {
  fill_ring(fd, 10);
  send_next(fd, 10);
  FILE *stream = fdopen(fd, "r");
  CHECK(fread(buffer, 1, 10, stream) == 10);
  check_next(buffer, 10);
  CHECK(dprintf(fd, "%.10s", (char *)next_bytes(buffer, 10)) == 10);
  ask(RECEIVE, 20);
}

CASE(dprintf_keeps_its_place) {
  send_next(fd, 10);
  CHECK(dprintf(fd, "%.10s", (char *)next_bytes(buffer, 10)) == 10);
  send_next(fd, 10);
  ask(RECEIVE, 30);
  echoes(fd, 100);
}

CASE(standard_input_gets_the_unread_bytes) {
  fill_ring(fd, 1);
  CHECK(dup2(fd, STDIN_FILENO) == STDIN_FILENO && getchar() == byte_at(received_bytes));
}

CASE(a_splice_gets_the_unread_bytes) {
  int ends[2];
  fill_ring(fd, 1);
  CHECK(pipe(ends) == 0 && splice(fd, NULL, ends[1], NULL, 1, 0) == 1);
  receive_next(ends[0], 1);
}

CASE(a_passed_descriptor_gets_the_unread_bytes) {
  int ends[2];
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof fd)] = {0};
  struct msghdr message = {NULL, 0, &(struct iovec){buffer, 1}, 1, control, sizeof control, 0};
  struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
  *rights = (struct cmsghdr){CMSG_LEN(sizeof fd), SOL_SOCKET, SCM_RIGHTS};
  memcpy(CMSG_DATA(rights), &fd, sizeof fd);
  fill_ring(fd, 10);
  CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && sendmsg(ends[0], &message, 0) == 1);
  CHECK(close(fd) == 0 && recvmsg(ends[1], &message, 0) == 1);
  memcpy(&fd, CMSG_DATA(rights), sizeof fd);
  receive_next(fd, 10);
  echoes(fd, 100);
}

// A sandbox may refuse the call, which the library sees all the same.
CASE(io_uring_puts_the_process_on_tcp) {
  fill_ring(fd, 10);
  syscall(SYS_io_uring_setup, 4, &(struct io_uring_params){0});
  receive_unseen(fd, 10);
  CHECK(!echoes(fd, 100) && !echoes(accept_another(), 100));
}

CASE_WITH(an_unseen_reader_gets_its_message_late, obey, "SHUNT_CONTACT=500ms") {
  for (bool is_in_ring = false; !is_in_ring;) {
    reach_ring(fd);
    uint64_t before = kernel_bytes(fd);
    ask(SEND, 10);
    is_in_ring = !has_library || kernel_bytes(fd) == before;
    (is_in_ring ? receive_unseen : receive_next)(fd, 10);
  }
  echoes(fd, 100);
}

CASE(a_byte_that_has_passed_unseen_keeps_it_on_tcp) {
  close(fd);
  ask(CLOSE, 0);
  fd = accept_another();
  ask(SEND, 1);
  receive_unseen(fd, 1);
  CHECK(!echoes(fd, 200));
}

static void expect_bytes_or_reset(int fd) {
  ssize_t count = read(fd, buffer, 1);
  CHECK(has_library ? count == -1 && errno == ECONNRESET : count == 1);
}

CASE_WITH(an_unseen_write_fails_the_connection, expect_bytes_or_reset, "SHUNT_LOG=error") {
  CHECK(((mover *)unseen("write"))(fd, buffer, 1) == 1);
  ssize_t count = read(fd, buffer, 1);
  CHECK(has_library ? count == -1 && errno == ECONNRESET : count == 0);
}
