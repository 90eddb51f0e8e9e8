// Signals and cancellation, which meet these calls in the middle of a spin.
#include "harness.h"

#include <netinet/tcp.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>

static atomic_int handled;
static int connection;
static sigjmp_buf escape;

static void count(int number) {
  (void)number;
  handled++;
}

// It repeats, so that one comes during the call however late that begins.
static void alarm_every(int micros, void (*handler)(int), int flags) {
  struct itimerval timer = {{0, micros}, {0, micros}};
  CHECK(sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL) ==
        0);
  CHECK(setitimer(ITIMER_REAL, &timer, NULL) == 0);
}

static void stop_alarms(void) {
  alarm_every(0, SIG_IGN, 0);
}

CASE(a_signal_interrupts_each_wait) {
  int epoll = epoll_create1(0);
  struct epoll_event event = {.events = EPOLLIN};
  CHECK(epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event) == 0);
  fd_set readable;
  FD_ZERO(&readable);
  FD_SET(fd, &readable);
  alarm_every(5000, count, 0);
  FAILS(read(fd, &(char){0}, 1), EINTR);
  CHECK(handled > 0);
  alarm_every(5000, count, SA_RESTART);
  FAILS(poll(&(struct pollfd){fd, POLLIN, 0}, 1, -1), EINTR);
  FAILS(epoll_wait(epoll, &event, 1, -1), EINTR);
  FAILS(select(fd + 1, &readable, NULL, NULL, NULL), EINTR);
  CHECK(FD_ISSET(fd, &readable));
  stop_alarms();
  reach_ring(fd);
}

CASE(a_read_restarts_unless_it_has_a_timeout) {
  uint64_t before = kernel_bytes(fd);
  alarm_every(1000, count, SA_RESTART);
  order(SEND_LATER, 1);
  receive_next(fd, 1);
  await_done();
  CHECK(!has_library || kernel_bytes(fd) == before);
  struct timeval limit = {.tv_sec = 100};
  CHECK(setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit) == 0);
  FAILS(read(fd, &(char){0}, 1), EINTR);
  stop_alarms();
}

CASE(a_mask_lets_a_blocked_signal_in_for_the_wait_alone) {
  sigset_t blocked;
  sigset_t open;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGUSR1);
  signal(SIGUSR1, count);
  sigprocmask(SIG_BLOCK, &blocked, &open);
  raise(SIGUSR1);
  FAILS(ppoll(&(struct pollfd){fd, POLLIN, 0}, 1, NULL, &open), EINTR);
  raise(SIGUSR1);
  reach_ring(fd);
  CHECK(handled == 1);
}

CASE(the_program_sees_its_own_handler) {
  struct sigaction shown;
  CHECK(signal(SIGUSR1, count) == SIG_DFL && signal(SIGUSR1, count) == count);
  CHECK(sigaction(SIGUSR1, NULL, &shown) == 0 && shown.sa_handler == count);
  CHECK(!(shown.sa_flags & SA_SIGINFO) && (shown.sa_flags & SA_RESTART));
  alarm_every(0, count, (int)(SA_RESETHAND | SA_NODEFER | SA_RESTART));
  ualarm(5000, 0);
  while (handled == 0) {
    order(SEND_LATER, 1);
    receive_next(fd, 1);
    await_done();
  }
  CHECK(handled == 1 && sigaction(SIGALRM, NULL, &shown) == 0 && shown.sa_handler == SIG_DFL);
}

CASE(a_fault_of_the_program_still_ends_it) {
  reach_ring(fd);
  pid_t child = fork();
  if (child == 0) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(SIGSEGV, SIG_DFL);
    *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
    _exit(0);
  }
  int status = 0;
  CHECK(waitpid(child, &status, 0) == child && WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
}

static void write_one(int number) {
  (void)number;
  int before = errno;
  CHECK(write(connection, "s", 1) == 1);
  errno = before;
}

static void count_until_end(int fd) {
  int from_handler = 0;
  for (char byte; read(fd, &byte, 1) == 1;) {
    from_handler += byte == 's';
    CHECK(byte == 's' || (byte == 'm' && write(fd, &byte, 1) == 1));
  }
  CHECK(from_handler > 0);
}

CASE_WITH(a_handler_writes_to_the_socket_that_it_has_interrupted, count_until_end, "") {
  connection = fd;
  CHECK(setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0);
  uint64_t before = kernel_bytes(fd);
  alarm_every(200, write_one, SA_RESTART);
  for (int round = 0; round < 10000; round++) {
    char byte = 'm';
    CHECK(write(fd, &byte, 1) == 1 && read(fd, &byte, 1) == 1);
  }
  stop_alarms();
  CHECK(!has_library || kernel_bytes(fd) == before);
  close(fd);
}

static void jump(int number) {
  siglongjmp(escape, number);
}

CASE(a_handler_jumps_out_of_a_read) {
  if (sigsetjmp(escape, 1) == 0) {
    alarm_every(0, jump, 0);
    ualarm(10000, 0);
    CHECK(read(fd, &(char){0}, 1) == -2);
  }
  reach_ring(fd);
}

static void *read_for_ever(void *fd) {
  CHECK(read(*(int *)fd, &(char){0}, 1) == -2);
  return NULL;
}

CASE_WITH(a_reader_can_be_cancelled, obey, "SHUNT_SPIN=1ms") {
  pthread_t reader;
  void *result = NULL;
  pthread_create(&reader, NULL, read_for_ever, &fd);
  pause_millis(10);
  CHECK(pthread_cancel(reader) == 0 && pthread_join(reader, &result) == 0);
  CHECK(result == PTHREAD_CANCELED);
  echoes(fd, 100);
}
