#include "waiting/compilers.h"

#include "base/proc.h"
#include "shared/place.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The compilers start with the JVM, and the kernel lists threads by age.
enum { MAX_PEERS = 16, OLDEST_THREADS = 64, ONE_PAIR = 2 };

static const char *const names[] = {"C1 CompilerThre\n", "C2 CompilerThre\n"};

struct peer {
  int pid;
  int threads_seen;
  long threads[COUNT_OF(names)];
  int64_t nanos;
};

static struct peer peers[MAX_PEERS];
static size_t peers_noted;
static int64_t last_reading;

static int64_t nanos_of(const struct peer *peer) {
  int64_t total = 0;
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    char text[64] = "";
    if (peer->threads[i]) {
      proc_read(text, sizeof text, "/proc/%d/task/%ld/schedstat", peer->pid, peer->threads[i]);
    }
    total += strtoll(text, NULL, 10);
  }
  return total;
}

void compilers_note_peer(uint64_t pid) {
  pthread_mutex_lock(&store_lock);
  size_t known = 0;
  while (known < MAX_PEERS && peers[known].pid != (int)pid) {
    known++;
  }
  if (known == MAX_PEERS) {
    // A server may have run for days, and must judge a new client by its own time.
    last_reading = clock_now();
    peers[peers_noted++ % MAX_PEERS] = (struct peer){.pid = (int)pid};
  }
  pthread_mutex_unlock(&store_lock);
}

static bool look_at_thread(int folder, const char *id, void *of_peer) {
  (void)folder;
  struct peer *peer = of_peer;
  char name[64];
  proc_read(name, sizeof name, "/proc/%d/task/%s/comm", peer->pid, id);
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    if (!peer->threads[i] && strcmp(name, names[i]) == 0) {
      peer->threads[i] = strtol(id, NULL, 10);
    }
  }
  return ++peer->threads_seen < OLDEST_THREADS;
}

double compilers_share(int64_t now) {
  int64_t total = 0;
  int at_work = 0;
  for (struct peer *peer = peers; peer < peers + MAX_PEERS && peer->pid; peer++) {
    if (peer->threads_seen == 0) {
      char tasks[64];
      snprintf(tasks, sizeof tasks, "/proc/%d/task", peer->pid);
      proc_list(tasks, look_at_thread, peer);
    }
    int64_t before = peer->nanos;
    peer->nanos = nanos_of(peer);
    total += MAX(0, peer->nanos - before);
    at_work += peer->nanos > before;
  }
  cpu_set_t allowed;
  int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  double share = (double)total / cores / (double)MAX(1, now - last_reading);
  last_reading = now;
  return at_work > MAX(ONE_PAIR, cores) ? 0 : share;
}
