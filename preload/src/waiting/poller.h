// epoll on sets that may hold connections. Unless it says otherwise, a function is called from
// outside, and returns as the C library does.
#pragma once

#include "waiting/watch.h"

// These are called inside. The first two need the table's lock, and an entry that is empty.
void poller_open(int fd);
void poller_add_alias(int fd, int alias);
void poller_remove_alias(int fd);

// A poll() or a select() waits for this instance, of whose readiness only the kernel can tell it.
void poller_note_polled(int fd);

// epoll_ctl() for an instance, and for a connection.
int poller_nest(int epoll_fd, int operation, int fd, struct epoll_event *event);
int poller_control(int epoll_fd, int operation, int fd, struct epoll_event *event);
int poller_wait(int fd, struct epoll_event *events, int room, int64_t timeout, bool is_precise,
                const sigset_t *mask);
