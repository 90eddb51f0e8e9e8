// epoll on sets that may hold connections. Unless it says otherwise, a function is called from
// outside, and returns as the C library does.
#pragma once

#include "waiting/watch.h"

// These are called inside. The first two need the table's lock, and an entry that is empty.
void poller_open(int fd);
void poller_add_alias(int fd, int alias);
void poller_remove_alias(int fd);

// Another epoll instance has begun or ceased to wait for this one, of whose readiness only the
// kernel can tell it. With `outer_fd` below 0 it is a poll() or a select().
void poller_note_nested(int fd, int outer_fd, bool is_awaited);

int poller_control(int epoll_fd, int operation, int fd, struct epoll_event *event);
int poller_wait(int fd, struct epoll_event *events, int room, int64_t timeout, bool is_precise,
                const sigset_t *mask);
