// What each of this process's descriptors stands for. It is read without a lock.
#pragma once

#include "base/guard.h"

#include <unistd.h>

struct connection;
struct poller;

struct entry {
  _Atomic(struct connection *) connection;
  _Atomic(struct poller *) poller;
  // The connection is on TCP for good, and only its end is still of interest.
  atomic_bool is_passive;
  // Threads that may be asleep in poll() or select() for this descriptor's input.
  atomic_int sleepers;
};

enum { TABLE_PAGE = 1024 };

extern _Atomic(struct entry *) table_pages[TABLE_PAGE];

// It lies on a page that the kernel wipes in a copy of this process. So a child that clone() has
// made unseen finds the table switched off, and only forwards.
extern atomic_bool *_Atomic table_is_on;

// Set by a child of vfork() whose descriptors no longer match the table.
extern PER_THREAD pid_t table_stranger;

// Held while an entry is filled, so that fork() finds each object whole. It comes before all
// others.
extern pthread_mutex_t table_lock;

static inline struct entry *table_entry(int fd) {
  struct entry *page = (unsigned)fd < TABLE_PAGE * TABLE_PAGE ? table_pages[fd / TABLE_PAGE] : NULL;
  return page ? &page[fd % TABLE_PAGE] : NULL;
}

static inline bool table_is_live(void) {
  return table_is_on && *table_is_on;
}

// Whether a wrapper has any business with the call that it is in.
static inline bool table_applies(void) {
  if (!table_is_live() || guard.inside) {
    return false;
  }
  if (table_stranger && table_stranger != getpid()) {
    table_stranger = 0;
  }
  return !table_stranger;
}

static inline struct connection *table_connection(int fd) {
  struct entry *entry = table_entry(fd);
  return entry ? entry->connection : NULL;
}

static inline struct poller *table_poller(int fd) {
  struct entry *entry = table_entry(fd);
  return entry ? entry->poller : NULL;
}

static inline bool table_is_active(int fd) {
  return table_connection(fd) && !table_entry(fd)->is_passive;
}

static inline bool is_connection(int fd) {
  return table_is_active(fd) && table_applies();
}

static inline bool is_known(int fd) {
  return (table_connection(fd) || table_poller(fd)) && table_applies();
}

// Switches the table on at its first use. False if this process is to be left alone.
bool table_start(void);

// False in a child of vfork(), which shares the table and may not change it.
bool table_is_own(void);

void table_adopt_after_fork(bool was_on);

// It needs the table's lock. NULL if the number is too high, or there is no memory.
struct entry *table_make_entry(int fd);
