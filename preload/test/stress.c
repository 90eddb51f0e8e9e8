// Both directions at once, in seeded sizes and forms, while the path changes all the time.
#include "harness.h"

#include <sys/uio.h>

enum { TOTAL = 8 << 20, MAX_CALL = 1 << 17 };

static size_t random_size(unsigned *seed, uint64_t left) {
  size_t size = 1 + (size_t)rand_r(seed) % ((size_t)2 << rand_r(seed) % 17);
  return size < left ? size : left;
}

static void *write_all(void *argument) {
  static char buffer[MAX_CALL];
  int fd = *(int *)argument;
  unsigned seed = 1 + (peer_pid == 0);
  while (sent_bytes < TOTAL) {
    size_t size = random_size(&seed, TOTAL - sent_bytes);
    size_t cut = (size_t)rand_r(&seed) % size;
    struct iovec pieces[] = {{next_bytes(buffer, size), cut}, {buffer + cut, size - cut}};
    int flags = rand_r(&seed) % 2 ? MSG_DONTWAIT : 0;
    ssize_t count = sendmsg(fd, &(struct msghdr){.msg_iov = pieces, .msg_iovlen = 2}, flags);
    CHECK(count == (ssize_t)size || (flags && (count > 0 || errno == EAGAIN)));
    sent_bytes -= size - (size_t)(count > 0 ? count : 0);
  }
  CHECK(shutdown(fd, SHUT_WR) == 0);
  return NULL;
}

// Like nginx, it takes a short read to mean that nothing is left until the next edge.
static void read_by_edges(int fd, int epoll, char *buffer, unsigned *seed) {
  struct epoll_event event;
  CHECK(epoll_wait(epoll, &event, 1, -1) == 1);
  for (bool is_full = true; is_full;) {
    size_t size = random_size(seed, MAX_CALL);
    ssize_t count = recv(fd, buffer, size, MSG_DONTWAIT);
    CHECK(count >= 0 || errno == EAGAIN);
    check_next(buffer, count > 0 ? (size_t)count : 0);
    is_full = count == (ssize_t)size;
  }
}

static void read_in_any_form(int fd, char *buffer, unsigned *seed) {
  static const int forms[] = {0, MSG_PEEK, MSG_WAITALL, MSG_DONTWAIT};
  int flags = forms[rand_r(seed) % 4];
  size_t size = random_size(seed, TOTAL - received_bytes);
  CHECK(flags != MSG_DONTWAIT || poll(&(struct pollfd){fd, POLLIN, 0}, 1, -1) == 1);
  ssize_t count = recv(fd, buffer, size, flags);
  CHECK(count > 0 && (flags != MSG_WAITALL || count == (ssize_t)size));
  (flags == MSG_PEEK ? check_bytes : check_next)(buffer, (size_t)count);
}

static void stream(int fd) {
  static char buffer[MAX_CALL];
  unsigned seed = 3;
  int epoll = epoll_create1(0);
  CHECK(peer_pid ||
        epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &(struct epoll_event){EPOLLIN | EPOLLET, {0}}) == 0);
  pthread_t writer;
  pthread_create(&writer, NULL, write_all, &fd);
  while (received_bytes < TOTAL) {
    peer_pid ? read_in_any_form(fd, buffer, &seed) : read_by_edges(fd, epoll, buffer, &seed);
  }
  pthread_join(writer, NULL);
  CHECK(read(fd, buffer, 1) == 0);
}

static void stream_partly_on_ring(int fd) {
  stream(fd);
  CHECK(!has_library || kernel_bytes(fd) < 2 * TOTAL - 1000);
}

CASE_WITH(streams_on_a_steady_ring, stream, "") {
  stream_partly_on_ring(fd);
}

CASE_WITH(streams_on_a_tiny_ring, stream, "SHUNT_RING=256") {
  stream_partly_on_ring(fd);
}

CASE_WITH(streams_while_the_path_flaps, stream,
          "SHUNT_CONTACT=100us SHUNT_SPIN=50us SHUNT_RING=8k") {
  stream(fd);
}
