// A case is two processes on one connection. It must pass on plain TCP, and again under the
// library, where it also checks that the bytes in question crossed the ring.
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// Gets the connection, after a warm-up that has opened both rings.
typedef void side(int fd);

void add_case(const char *name, side *subject, side *peer, const char *variables);

// The variables replace those under which a gate, once open, stays open.
#define CASE_WITH(name, peer, variables)                                                           \
  static side name;                                                                                \
  __attribute__((constructor)) static void add_##name(void) {                                      \
    add_case(#name, name, peer, variables);                                                        \
  }                                                                                                \
  static void name(int fd)

// Its peer does as it is told.
#define CASE(name) CASE_WITH(name, obey, "")

_Noreturn void fail(const char *file, int line, const char *condition);
#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define FAILS(call, error) CHECK((call) == -1 && errno == (error))

extern bool has_library;
extern pid_t peer_pid;

enum order {
  SEND,
  SEND_LATER,
  SEND_FILE,
  RECEIVE,
  ECHO,
  SHUT_DOWN,
  CLOSE,
  EXPECT_END,
  EXPECT_RESET,
  CONNECT
};

// The peer carries out orders, one after another.
side obey;

// Returns the connection at the end of the orders, or at one with a negative count.
int obey_until_told(int fd);

void order(enum order what, int count);
void say_done(void);
void await_done(void);
void ask(enum order what, int count);

// The peer sends so many bytes, which then lie unread in the ring.
void fill_ring(int fd, int count);

// Each direction's bytes follow from their place in the stream.
unsigned char byte_at(uint64_t place);
extern uint64_t sent_bytes;
extern uint64_t received_bytes;
void *next_bytes(void *buffer, size_t count);
void check_bytes(const void *buffer, size_t count);
void check_next(const void *buffer, size_t count);
void send_next(int fd, size_t count);
void receive_next(int fd, size_t count);

// Makes so many round trips, and returns whether the last left the kernel out.
bool echoes(int fd, int rounds);

// Makes round trips until both rings are open.
void reach_ring(int fd);

// A further connection, which the peer's later orders concern.
int accept_another(void);

// What the kernel has seen of the connection, in both directions.
uint64_t kernel_bytes(int fd);

// The C library's own function, which no wrapper sees.
void *unseen(const char *name);

int count_segments(void);
void await_exit(pid_t child);
void pause_millis(int millis);
