// Without arguments it lists the cases, each with its variables. `NAME tcp|library` runs one.
#include "harness.h"

#include <dlfcn.h>
#include <linux/tcp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>

enum { MAX_CASES = 128, WARM_UP_ROUNDS = 16, MAX_ROUNDS = 100000, CHUNK = 1 << 16 };

struct test_case {
  const char *name;
  side *subject;
  side *peer;
  const char *variables;
};

static struct test_case cases[MAX_CASES];
static int case_count;
static int control;
static int listener;
static struct sockaddr_in address = {.sin_family = AF_INET};

bool has_library;
pid_t peer_pid;
uint64_t sent_bytes;
uint64_t received_bytes;

void add_case(const char *name, side *subject, side *peer, const char *variables) {
  CHECK(case_count < MAX_CASES);
  cases[case_count++] = (struct test_case){name, subject, peer, variables};
}

void fail(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: failed: %s (%s)\n", file, line, condition, strerror(errno));
  _exit(1);
}

unsigned char byte_at(uint64_t place) {
  return (unsigned char)('!' + (place * 0x9E3779B97F4A7C15 >> 40) % 90);
}

void *next_bytes(void *buffer, size_t count) {
  for (size_t i = 0; i < count; i++) {
    ((unsigned char *)buffer)[i] = byte_at(sent_bytes++);
  }
  return buffer;
}

void check_bytes(const void *buffer, size_t count) {
  for (size_t i = 0; i < count; i++) {
    CHECK(((const unsigned char *)buffer)[i] == byte_at(received_bytes + i));
  }
}

void check_next(const void *buffer, size_t count) {
  check_bytes(buffer, count);
  received_bytes += count;
}

void send_next(int fd, size_t count) {
  char *buffer = next_bytes(malloc(count), count);
  CHECK(write(fd, buffer, count) == (ssize_t)count);
  free(buffer);
}

void receive_next(int fd, size_t count) {
  char buffer[CHUNK];
  while (count > 0) {
    ssize_t got = read(fd, buffer, count < CHUNK ? count : CHUNK);
    CHECK(got > 0);
    check_next(buffer, (size_t)got);
    count -= (size_t)got;
  }
}

uint64_t kernel_bytes(int fd) {
  struct tcp_info info = {0};
  CHECK(getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info}) == 0);
  return info.tcpi_bytes_received + info.tcpi_bytes_sent + info.tcpi_notsent_bytes;
}

void *unseen(const char *name) {
  return dlsym(dlopen("libc.so.6", RTLD_LAZY), name);
}

int count_segments(void) {
  FILE *maps = fopen("/proc/self/maps", "re");
  int count = 0;
  for (char line[4096]; fgets(line, sizeof line, maps);) {
    count += strstr(line, "/offer-") || strstr(line, "/draft-");
  }
  fclose(maps);
  return count;
}

void await_exit(pid_t child) {
  int status = -1;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

void pause_millis(int millis) {
  poll(NULL, 0, millis);
}

void order(enum order what, int count) {
  int message[] = {(int)what, count};
  CHECK(write(control, message, sizeof message) == sizeof message);
}

void say_done(void) {
  CHECK(write(control, "", 1) == 1);
}

void await_done(void) {
  char done = 0;
  CHECK(TEMP_FAILURE_RETRY(read(control, &done, 1)) == 1);
}

void ask(enum order what, int count) {
  order(what, count);
  await_done();
}

void fill_ring(int fd, int count) {
  uint64_t before = kernel_bytes(fd);
  int earlier = 0;
  CHECK(ioctl(fd, FIONREAD, &earlier) == 0);
  ask(SEND, count);
  CHECK(!has_library || kernel_bytes(fd) == before);
  for (int available = 0; available < earlier + count;) {
    CHECK(ioctl(fd, FIONREAD, &available) == 0);
  }
}

bool echoes(int fd, int rounds) {
  order(ECHO, rounds);
  uint64_t before = 0;
  for (int round = 0; round < rounds; round++) {
    before = kernel_bytes(fd);
    send_next(fd, 1);
    receive_next(fd, 1);
  }
  await_done();
  return kernel_bytes(fd) == before;
}

void reach_ring(int fd) {
  for (int rounds = 0; !echoes(fd, WARM_UP_ROUNDS) && has_library; rounds += WARM_UP_ROUNDS) {
    CHECK(rounds < MAX_ROUNDS);
  }
}

static int dial(void) {
  int fd = socket(AF_INET, SOCK_STREAM, 0);
  CHECK(connect(fd, (struct sockaddr *)&address, sizeof address) == 0);
  return fd;
}

int accept_another(void) {
  order(CONNECT, 0);
  int fd = accept(listener, NULL, NULL);
  CHECK(fd >= 0);
  await_done();
  return fd;
}

static void send_file(int fd, size_t count) {
  int file = memfd_create("file", 0);
  send_next(file, count);
  CHECK(sendfile(fd, file, &(off_t){0}, count) == (ssize_t)count);
  close(file);
}

static int carry_out(int fd, enum order what, int count) {
  char byte = 0;
  switch (what) {
  case SEND_LATER:
    // Lets the subject begin its wait. No outcome depends on the length.
    pause_millis(20);
    // fall through
  case SEND:
    send_next(fd, (size_t)count);
    break;
  case SEND_FILE:
    send_file(fd, (size_t)count);
    break;
  case RECEIVE:
    receive_next(fd, (size_t)count);
    break;
  case ECHO:
    for (int round = 0; round < count; round++) {
      receive_next(fd, 1);
      send_next(fd, 1);
    }
    break;
  case SHUT_DOWN:
    CHECK(shutdown(fd, SHUT_WR) == 0);
    break;
  case CLOSE:
    CHECK(close(fd) == 0);
    break;
  case EXPECT_END:
    CHECK(read(fd, &byte, 1) == 0);
    break;
  case EXPECT_RESET:
    FAILS(read(fd, &byte, 1), ECONNRESET);
    break;
  case CONNECT:
    return dial();
  }
  return fd;
}

int obey_until_told(int fd) {
  for (int message[2]; read(control, message, sizeof message) > 0 && message[1] >= 0;) {
    fd = carry_out(fd, (enum order)message[0], message[1]);
    say_done();
  }
  return fd;
}

void obey(int fd) {
  obey_until_told(fd);
}

static void run(const struct test_case *chosen) {
  int pair[2];
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  CHECK(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
        listen(listener, 8) == 0);
  CHECK(getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0);
  CHECK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) == 0);
  peer_pid = fork();
  control = pair[peer_pid == 0];
  close(pair[peer_pid != 0]);
  if (peer_pid == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    chosen->peer(obey_until_told(-1));
    exit(0);
  }
  int fd = accept_another();
  reach_ring(fd);
  order(SEND, -1);
  chosen->subject(fd);
  close(control);
  if (peer_pid) {
    await_exit(peer_pid);
  }
}

int main(int count, char **words) {
  for (int i = 0; i < case_count; i++) {
    if (count != 3) {
      printf("%s %s\n", cases[i].name, cases[i].variables);
    } else if (strcmp(words[1], cases[i].name) == 0) {
      has_library = strcmp(words[2], "library") == 0;
      run(&cases[i]);
      return 0;
    }
  }
  return count == 3;
}
