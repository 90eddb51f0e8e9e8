// Memory for objects of one type, without malloc, which a signal handler may not call. An object
// keeps its type for ever, so a thread may lock one that has just been put back, and then look.
#pragma once

#include "base/basics.h"

// The first member of each object.
struct pooled {
  struct pooled *next_made;
  struct pooled *next_free;
  pthread_mutex_t lock;
};

struct pool {
  size_t object_size;
  _Atomic(struct pooled *) made;
  struct pooled *free;
};

// One for all pools. No other lock is taken under it.
extern pthread_mutex_t pool_lock;

// Zeroes the first time, and then what its last user left. NULL if there is no memory.
void *pool_take(struct pool *pool);
void pool_put(struct pool *pool, void *object);

// Private zeroed pages, or NULL.
void *pool_pages(size_t size);

// Visits the free objects too.
#define POOL_EACH(pool, type, each)                                                                \
  for (__typeof__(type) *(each) = (void *)(pool).made; (each);                                     \
       (each) = (void *)(each)->pooled.next_made)
