#include "stream/table.h"

#include "base/options.h"
#include "base/pool.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>

_Atomic(struct entry *) table_pages[TABLE_PAGE];
atomic_bool *_Atomic table_is_on;
PER_THREAD pid_t table_stranger;
pthread_mutex_t table_lock = BRIEF_LOCK;

static pid_t owner;

// The JVM loads this library for any -javaagent, before Java code can make a socket.
static int is_for_java_agents(struct dl_phdr_info *library, size_t size, void *unused) {
  (void)size;
  (void)unused;
  return strstr(library->dlpi_name, "/libinstrument.so") != NULL;
}

static void switch_on(void) {
  static atomic_bool never;
  size_t size = (size_t)getpagesize();
  atomic_bool *flag = dl_iterate_phdr(is_for_java_agents, NULL) ? NULL : pool_pages(size);
  if (flag && madvise(flag, size, MADV_WIPEONFORK) == 0) {
    guard_take_over_handlers();
    *flag = true;
  }
  table_is_on = flag ? flag : &never;
}

bool table_start(void) {
  if (!options.active || guard.inside || (table_is_on && !*table_is_on) || !table_is_own()) {
    return false;
  }
  if (!table_is_on) {
    guard_enter();
    pthread_mutex_lock(&table_lock);
    if (!table_is_on) {
      switch_on();
    }
    pthread_mutex_unlock(&table_lock);
    guard_leave();
  }
  return table_applies();
}

bool table_is_own(void) {
  return getpid() == owner;
}

void table_adopt_after_fork(bool was_on) {
  owner = getpid();
  if (table_is_on) {
    *table_is_on = was_on;
  }
}

struct entry *table_make_entry(int fd) {
  if (!table_entry(fd) && (unsigned)fd < TABLE_PAGE * TABLE_PAGE) {
    table_pages[fd / TABLE_PAGE] = pool_pages(TABLE_PAGE * sizeof(struct entry));
  }
  return table_entry(fd);
}
