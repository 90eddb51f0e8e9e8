// select, poll and epoll must report what only a ring holds, and must never sleep on an open gate.
#include "harness.h"

#include <sys/eventfd.h>
#include <sys/select.h>

#define SHORT_SPIN "SHUNT_SPIN=1ms"

enum { KEY = 42 };

static int watch(int fd, uint32_t events) {
  int epoll = epoll_create1(EPOLL_CLOEXEC);
  CHECK(epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &(struct epoll_event){events, {.u64 = KEY}}) == 0);
  return epoll;
}

static void rearm(int epoll, int fd, uint32_t events) {
  CHECK(epoll_ctl(epoll, EPOLL_CTL_MOD, fd, &(struct epoll_event){events, {.u64 = KEY}}) == 0);
}

// The events of the one descriptor, which is reported at most once.
static uint32_t events_of(int epoll, int millis) {
  struct epoll_event events[4];
  int count = epoll_wait(epoll, events, 4, millis);
  CHECK(count == 0 || (count == 1 && events[0].data.u64 == KEY));
  return count ? events[0].events : 0;
}

CASE(poll_reports_the_ring_beside_the_kernel) {
  struct pollfd fds[] = {{fd, POLLIN | POLLOUT, 0}, {eventfd(1, 0), POLLIN, 0}, {-1, POLLIN, 0}};
  CHECK(poll(fds, 3, -1) == 2 && fds[0].revents == POLLOUT);
  fill_ring(fd, 1);
  CHECK(poll(fds, 3, -1) == 2 && fds[0].revents == (POLLIN | POLLOUT) && fds[1].revents == POLLIN);
  fds[0].events = POLLIN;
  CHECK(ppoll(fds, 1, NULL, NULL) == 1 && poll(fds, 1, 0) == 1 && fds[0].revents == POLLIN);
  receive_next(fd, 1);
  CHECK(poll(fds, 1, 0) == 0 && poll(fds, 1, 10) == 0 && fds[0].revents == 0);
}

CASE(select_reports_the_ring_beside_the_kernel) {
  fd_set readable;
  fd_set writable;
  FD_ZERO(&readable);
  FD_SET(fd, &readable);
  writable = readable;
  fill_ring(fd, 1);
  struct timeval limit = {.tv_sec = 100};
  CHECK(select(fd + 1, &readable, &writable, NULL, &limit) == 2 && FD_ISSET(fd, &readable));
  CHECK(limit.tv_sec > 0 && pselect(FD_SETSIZE, &readable, NULL, NULL, NULL, NULL) == 1);
  receive_next(fd, 1);
  limit = (struct timeval){.tv_usec = 10000};
  CHECK(select(fd + 1, &readable, NULL, NULL, &limit) == 0 && !FD_ISSET(fd, &readable));
  CHECK(limit.tv_usec == 0);
}

CASE(epoll_is_level_triggered) {
  fill_ring(fd, 2);
  int epoll = watch(fd, EPOLLIN);
  CHECK(events_of(epoll, -1) == EPOLLIN && events_of(dup(epoll), 0) == EPOLLIN);
  rearm(epoll, fd, EPOLLIN | EPOLLOUT);
  CHECK(events_of(epoll, -1) == (EPOLLIN | EPOLLOUT));
  rearm(epoll, fd, EPOLLRDHUP);
  CHECK(events_of(epoll, 10) == 0);
  rearm(epoll, fd, EPOLLIN);
  receive_next(fd, 1);
  CHECK(events_of(epoll, -1) == EPOLLIN && epoll_ctl(epoll, EPOLL_CTL_DEL, fd, NULL) == 0);
  CHECK(events_of(epoll, 10) == 0);
}

CASE(epoll_is_edge_triggered) {
  int epoll = watch(fd, EPOLLIN | EPOLLET);
  for (int edge = 0; edge < 2; edge++) {
    fill_ring(fd, 1);
    CHECK(events_of(epoll, -1) == EPOLLIN && events_of(epoll, 0) == 0);
  }
  rearm(epoll, fd, EPOLLIN | EPOLLET);
  CHECK(events_of(epoll, -1) == EPOLLIN);
}

CASE_WITH(an_edge_wakes_a_sleeper_that_has_left_bytes_unread, obey, SHORT_SPIN) {
  int epoll = watch(fd, EPOLLIN | EPOLLET);
  fill_ring(fd, 1);
  CHECK(events_of(epoll, -1) == EPOLLIN);
  order(SEND_LATER, 1);
  CHECK(events_of(epoll, -1) == EPOLLIN);
  receive_next(fd, 2);
  await_done();
}

CASE(epoll_fires_one_shot) {
  int epoll = watch(fd, EPOLLIN | EPOLLONESHOT);
  for (int shot = 0; shot < 3; shot++) {
    fill_ring(fd, 1);
    CHECK(events_of(epoll, -1) == EPOLLIN && events_of(epoll, 0) == 0);
    fill_ring(fd, 1);
    CHECK(events_of(epoll, 1) == 0);
    rearm(epoll, fd, EPOLLIN | EPOLLONESHOT);
    CHECK(events_of(epoll, 0) == EPOLLIN);
    receive_next(fd, 2);
    rearm(epoll, fd, EPOLLIN | EPOLLONESHOT);
  }
  fill_ring(fd, 1);
  CHECK(events_of(epoll, -1) == EPOLLIN);
  ask(CLOSE, 0);
  CHECK(events_of(epoll, 10) == 0);
}

static void fill_output(int fd) {
  static char filler[1 << 16];
  while (send(fd, filler, sizeof filler, MSG_DONTWAIT) > 0 ||
         poll(&(struct pollfd){fd, POLLOUT, 0}, 1, 50) == 1) {
  }
}

CASE(one_shot_fires_while_the_socket_cannot_be_written) {
  fill_ring(fd, 1);
  fill_output(fd);
  int epoll = watch(fd, EPOLLIN | EPOLLONESHOT);
  CHECK(events_of(epoll, -1) == EPOLLIN && events_of(epoll, 0) == 0);
}

CASE(an_epoll_inside_another_wait) {
  int inner = watch(fd, EPOLLIN);
  fill_ring(fd, 1);
  int outer = watch(inner, EPOLLIN);
  for (int round = 0; round < 3; round++) {
    CHECK(events_of(outer, -1) == EPOLLIN && poll(&(struct pollfd){inner, POLLIN, 0}, 1, -1) == 1);
    CHECK(events_of(inner, 0) == EPOLLIN);
    receive_next(fd, 1);
    CHECK(events_of(inner, 0) == 0 && events_of(outer, 0) == 0);
    echoes(fd, 20);
    ask(SEND, 1);
  }
}

CASE(a_change_holds_after_the_ring_is_given_up) {
  int inner = watch(fd, EPOLLIN);
  fill_ring(fd, 1);
  CHECK(events_of(watch(inner, EPOLLIN), -1) == EPOLLIN);
  receive_next(fd, 1);
  CHECK(fdopen(fd, "r") != NULL);
  echoes(fd, 20);
  rearm(inner, fd, EPOLLOUT);
  CHECK(events_of(inner, 0) == EPOLLOUT && events_of(inner, 0) == EPOLLOUT);
}

CASE(an_epoll_that_is_no_longer_awaited_uses_the_ring_again) {
  int inner = watch(fd, EPOLLIN);
  int outer = watch(inner, EPOLLIN);
  CHECK(!echoes(fd, 20));
  rearm(outer, inner, 0);
  reach_ring(fd);
  fill_ring(fd, 1);
  rearm(outer, inner, EPOLLIN);
  CHECK(events_of(outer, 0) == EPOLLIN);
}

CASE(a_busy_loop_sees_at_once_what_its_own_thread_has_done) {
  struct pollfd fds[] = {{fd, POLLIN, 0}, {eventfd(0, 0), POLLIN, 0}};
  for (uint64_t round = 0, value = 1; round < 100; round++) {
    CHECK(poll(fds, 2, 0) == 0 && poll(fds, 2, 0) == 0);
    CHECK(write(fds[1].fd, &value, sizeof value) > 0 && poll(fds, 2, 0) == 1);
    CHECK(read(fds[1].fd, &value, sizeof value) > 0 && poll(fds, 2, 0) == 0);
    fds[1].events = POLLOUT;
    CHECK(poll(fds, 2, 0) == 1);
    fds[1].events = POLLIN;
  }
  fill_ring(fd, 1);
}

static void *await_input(void *epoll) {
  CHECK(events_of(*(int *)epoll, -1) == EPOLLIN);
  return NULL;
}

CASE(a_change_wakes_a_sleeper) {
  int epoll = watch(fd, 0);
  fill_ring(fd, 1);
  const uint32_t kinds[] = {0, EPOLLET, EPOLLONESHOT};
  for (int i = 0; i < 3; i++) {
    pthread_t sleeper;
    pthread_create(&sleeper, NULL, await_input, &epoll);
    pause_millis(20);
    rearm(epoll, fd, EPOLLIN | kinds[i]);
    pthread_join(sleeper, NULL);
    CHECK(events_of(epoll, 0) == (kinds[i] ? 0 : EPOLLIN));
    rearm(epoll, fd, 0);
  }
}

CASE(a_change_wakes_a_sleeper_while_the_socket_cannot_be_written) {
  int epoll = watch(fd, 0);
  fill_ring(fd, 10000);
  fill_output(fd);
  pthread_t sleeper;
  pthread_create(&sleeper, NULL, await_input, &epoll);
  pause_millis(20);
  rearm(epoll, fd, EPOLLIN);
  pthread_join(sleeper, NULL);
  receive_next(fd, 10000);
}

CASE(rings_and_the_kernel_take_turns_for_one_event) {
  int fds[] = {fd, -1, eventfd(1, 0)};
  int epoll = epoll_create1(0);
  fill_ring(fd, 1);
  fds[1] = accept_another();
  received_bytes++;
  reach_ring(fds[1]);
  fill_ring(fds[1], 1);
  for (uint32_t i = 0; i < 3; i++) {
    CHECK(epoll_ctl(epoll, EPOLL_CTL_ADD, fds[i], &(struct epoll_event){EPOLLIN, {.u32 = i}}) == 0);
  }
  unsigned seen = 0;
  for (int call = 0; call < 6; call++) {
    struct epoll_event event;
    CHECK(epoll_wait(epoll, &event, 1, -1) == 1);
    seen |= 1U << event.data.u32;
  }
  CHECK(seen == 7);
}

CASE_WITH(each_wait_closes_the_gate_before_it_sleeps, obey, SHORT_SPIN) {
  int epoll = watch(fd, EPOLLIN);
  for (int way = 0; way < 4; way++) {
    reach_ring(fd);
    order(SEND_LATER, 1);
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(fd, &readable);
    CHECK(way != 0 || poll(&(struct pollfd){fd, POLLIN, 0}, 1, -1) == 1);
    CHECK(way != 1 || select(fd + 1, &readable, NULL, NULL, NULL) == 1);
    CHECK(way != 2 || events_of(epoll, -1) == EPOLLIN);
    receive_next(fd, 1);
    await_done();
  }
}

static void *poll_input(void *fd) {
  CHECK(poll(&(struct pollfd){*(int *)fd, POLLIN, 0}, 1, -1) == 1);
  return NULL;
}

CASE_WITH(nobody_invites_while_another_thread_sleeps, obey, SHORT_SPIN) {
  int epoll = watch(fd, EPOLLIN);
  for (int way = 0; way < 2; way++) {
    reach_ring(fd);
    pthread_t sleeper;
    pthread_create(&sleeper, NULL, way ? await_input : poll_input, way ? &epoll : &fd);
    pause_millis(20);
    for (int polls = 0; polls < 100; polls++) {
      FAILS(recv(fd, &(char){0}, 1, MSG_DONTWAIT), EAGAIN);
    }
    ask(SEND, 1);
    pthread_join(sleeper, NULL);
    receive_next(fd, 1);
  }
}
