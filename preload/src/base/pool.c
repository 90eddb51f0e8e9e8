#include "base/pool.h"

#include <sys/mman.h>

enum { CHUNK_SIZE = 8192 };

pthread_mutex_t pool_lock = BRIEF_LOCK;

void *pool_pages(size_t size) {
  void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return pages == MAP_FAILED ? NULL : pages;
}

static void grow(struct pool *pool) {
  char *chunk = pool_pages(CHUNK_SIZE);
  for (size_t at = 0; chunk && at + pool->object_size <= CHUNK_SIZE; at += pool->object_size) {
    struct pooled *object = (struct pooled *)(chunk + at);
    *object = (struct pooled){pool->made, pool->free, BRIEF_LOCK};
    pool->made = object;
    pool->free = object;
  }
}

void *pool_take(struct pool *pool) {
  pthread_mutex_lock(&pool_lock);
  if (!pool->free) {
    grow(pool);
  }
  struct pooled *object = pool->free;
  if (object) {
    pool->free = object->next_free;
  }
  pthread_mutex_unlock(&pool_lock);
  return object;
}

void pool_put(struct pool *pool, void *object) {
  pthread_mutex_lock(&pool_lock);
  ((struct pooled *)object)->next_free = pool->free;
  pool->free = object;
  pthread_mutex_unlock(&pool_lock);
}
